try_it: try_it.cpp broadcast.cpp prefix_sum.cpp odd_even_sort.cpp relax_strip.cpp
	mpicxx -std=c++20 -g -Wall $^ -o $@

run: try_it
	mpirun --oversubscribe -np 8 ./try_it
