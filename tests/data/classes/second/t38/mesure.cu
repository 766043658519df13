#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

__global__ void doubler(double* tab, size_t taille) {
    size_t pas = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < taille; i += pas) tab[i] *= 2;
}

std::string fr(double x) {
    std::string s = std::to_string(x);
    std::replace(s.begin(), s.end(), '.', ',');
    return s;
}

double top() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

int main(int argc, char** argv) {
    if (argc != 5) return 1;
    size_t taille = std::stoul(argv[1]), octets = taille * sizeof(double);
    int tours = std::stoi(argv[2]), blocs = std::stoi(argv[3]), fils = std::stoi(argv[4]);
    std::vector<double> tab(taille, 1.0);
    double* gpu;
    cudaMalloc(&gpu, octets);

    double a = top();
    cudaMemcpy(gpu, tab.data(), octets, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    double b = top();
    for (int k = 0; k < tours; k++) doubler<<<blocs, fils>>>(gpu, taille);
    cudaDeviceSynchronize();
    double c = top();
    cudaMemcpy(tab.data(), gpu, octets, cudaMemcpyDeviceToHost);
    double d = top();

    std::cout << "Envoi : " << fr(b - a) << " ms ; " << fr(octets / (b - a) / 1e6) << " Go/s\n"
              << "Calcul : " << fr(c - b) << " ms ; " << fr(2.0 * octets * tours / (c - b) / 1e6) << " Go/s\n"
              << "Retour : " << fr(d - c) << " ms\n";
    cudaFree(gpu);
}
