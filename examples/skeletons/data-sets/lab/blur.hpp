#pragma once

/// Both pictures are in the host's memory, row by row.
void blur(const unsigned char* in, unsigned char* out, int width, int height);
