#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "blur.hpp"

int main(int argc, char** argv) {
  std::ifstream input(argc == 3 ? argv[1] : "");
  std::string format;
  int width = 0;
  int height = 0;
  int white = 0;
  if (!(input >> format >> width >> height >> white) || format != "P2") {
    std::cerr << "Usage: blur INPUT.pgm OUTPUT.pgm\n";
    return 1;
  }
  std::vector<unsigned char> in;
  for (int grey = 0; input >> grey;) in.push_back(grey);
  std::vector<unsigned char> out(in.size());

  blur(in.data(), out.data(), width, height);

  std::ofstream output(argv[2]);
  output << "P2\n" << width << ' ' << height << '\n' << white << '\n';
  for (const int grey : out) output << grey << '\n';
}
