#include "blur.hpp"

void blur(const unsigned char* in, unsigned char* out, int width, int height) {
  // Your code goes here.
}
