#include <chrono>
#include <iomanip>
#include <iostream>
#include <locale>
#include <vector>

struct Deutsch : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
};

__global__ void verdoppeln(double* feld, long long anzahl) {
    long long schritt = 1LL * gridDim.x * blockDim.x;
    for (long long i = 1LL * blockIdx.x * blockDim.x + threadIdx.x; i < anzahl; i += schritt)
        feld[i] = feld[i] * 2.0;
}

using Uhr = std::chrono::steady_clock;
void abschnitt(const char* name, Uhr::time_point beginn, double bytes) {
    double ms = std::chrono::duration<double, std::milli>(Uhr::now() - beginn).count();
    std::cout << name << ": " << std::setprecision(4) << ms << " ms, Bandbreite "
              << std::setprecision(3) << bytes / ms / 1000 << " MB/s" << std::endl;
}

int main(int argc, char* argv[]) {
    if (argc != 5) { std::cout << "Aufruf: Anzahl Wiederholungen Bloecke Threads\n"; return 1; }
    long long anzahl = std::stoll(argv[1]);
    int wdh = std::stoi(argv[2]), bloecke = std::stoi(argv[3]), threads = std::stoi(argv[4]);
    std::cout.imbue(std::locale(std::locale::classic(), new Deutsch));
    std::cout << std::fixed << anzahl << " Elemente\n";
    size_t bytes = anzahl * sizeof(double);
    std::vector<double> feld(anzahl, 0.5);
    double* karte;
    cudaMalloc(&karte, bytes);

    auto beginn = Uhr::now();
    cudaMemcpy(karte, feld.data(), bytes, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    abschnitt("Hinweg", beginn, bytes);

    beginn = Uhr::now();
    for (int w = 1; w <= wdh; w++) verdoppeln<<<bloecke, threads>>>(karte, anzahl);
    cudaDeviceSynchronize();
    abschnitt("Rechnung", beginn, 2.0 * bytes * wdh);

    beginn = Uhr::now();
    cudaMemcpy(feld.data(), karte, bytes, cudaMemcpyDeviceToHost);
    abschnitt("Rückweg", beginn, bytes);
    cudaFree(karte);
}
