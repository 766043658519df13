render: main.o src/render.o
	nvcc -o $@ $^

main.o: main.cpp src/render.hpp
	nvcc -O2 -c -o $@ $<

src/render.o: src/render.cu src/render.hpp
	nvcc -O2 -c -o $@ $<
