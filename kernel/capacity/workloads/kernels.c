// SPDX-License-Identifier: MIT
/*
 * Compute kernels of the kinds in nbench, from those that load no pointer to those that do little
 * else. They use no domain, so they show the instrumentation alone. Each checks its result.
 */
#include <math.h>
#include <stdint.h>

#include "bench.h"

#define COUNT	4096
#define ORDER	64

#define REQUIRE(condition) ((condition) ? (void)0 : errx(1, "wrong result: %s", #condition))

static uint32_t next_random(void)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005 + 1442695040888963407;
	return state >> 33;
}

static void sift(uint32_t *heap, size_t at, size_t count)
{
	uint32_t value = heap[at];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && heap[child + 1] > heap[child];
		if (heap[child] <= value)
			break;
		heap[at] = heap[child];
	}
	heap[at] = value;
}

static void sort_numbers(void)
{
	static uint32_t numbers[COUNT];

	for (size_t i = 0; i < COUNT; i++)
		numbers[i] = next_random();
	for (size_t i = COUNT / 2; i--;)
		sift(numbers, i, COUNT);
	for (size_t count = COUNT; --count;) {
		uint32_t largest = *numbers;

		*numbers = numbers[count];
		numbers[count] = largest;
		sift(numbers, 0, count);
	}
	for (size_t i = 1; i < COUNT; i++)
		REQUIRE(numbers[i - 1] <= numbers[i]);
}

static int by_text(const void *left, const void *right)
{
	return strcmp(*(char *const *)left, *(char *const *)right);
}

static void sort_strings(void)
{
	static char letters[COUNT][16], *words[COUNT];

	for (size_t i = 0; i < COUNT; i++) {
		words[i] = letters[i];
		for (size_t j = 0; j < sizeof(*letters) - 1; j++)
			letters[i][j] = 'a' + next_random() % 4;
	}
	qsort(words, COUNT, sizeof(*words), by_text);
	for (size_t i = 1; i < COUNT; i++)
		REQUIRE(strcmp(words[i - 1], words[i]) <= 0);
}

/* The first sine coefficients of x on (-pi, pi), which are 2, -1, 2/3 and so on. */
static void fourier(void)
{
	for (int n = 1; n <= 8; n++) {
		double sum = 0;

		for (int i = 0; i < COUNT; i++) {
			double x = M_PI * ((2.0 * i + 1) / COUNT - 1);

			sum += x * sin(n * x);
		}
		REQUIRE(fabs(sum * 2 / COUNT - (n % 2 ? 2.0 : -2.0) / n) < 1e-3);
	}
}

/* Gaussian elimination, with rows exchanged through their pointers. Every unknown is 1. */
static void solve(void)
{
	static double cells[ORDER][ORDER + 1], *rows[ORDER];

	for (int i = 0; i < ORDER; i++) {
		rows[i] = cells[i];
		rows[i][ORDER] = 0;
		for (int j = 0; j < ORDER; j++)
			rows[i][ORDER] += rows[i][j] = next_random() % 1000;
	}
	for (int k = 0; k < ORDER; k++) {
		for (int i = k + 1; i < ORDER; i++) {
			double *row = rows[i];

			if (fabs(row[k]) > fabs(rows[k][k]))
				rows[i] = rows[k], rows[k] = row;
		}
		for (int i = 0; i < ORDER; i++) {
			double factor = rows[i][k] / rows[k][k];

			for (int j = k; i != k && j <= ORDER; j++)
				rows[i][j] -= factor * rows[k][j];
		}
	}
	for (int i = 0; i < ORDER; i++)
		REQUIRE(fabs(rows[i][ORDER] / rows[i][i] - 1) < 1e-6);
}

struct node {
	struct node *child[2], *parent;
	uint32_t weight;
};

static struct node *lightest(struct node *nodes, size_t count)
{
	struct node *found = NULL;

	for (struct node *node = nodes; node < nodes + count; node++) {
		if (!node->parent && (!found || node->weight < found->weight))
			found = node;
	}
	return found;
}

static unsigned char *encode(const struct node *node, unsigned char *bits)
{
	if (!node->parent)
		return bits;
	bits = encode(node->parent, bits);
	*bits = node->parent->child[1] == node;
	return bits + 1;
}

static void huffman(void)
{
	enum { SYMBOLS = 64, NODES = 2 * SYMBOLS - 1 };
	static unsigned char text[COUNT], bits[COUNT * SYMBOLS];
	struct node nodes[NODES] = {};
	unsigned char *at = bits;

	for (size_t i = 0; i < COUNT; i++)
		nodes[text[i] = next_random() % SYMBOLS & next_random()].weight++;
	for (size_t made = SYMBOLS; made < NODES; made++) {
		for (int side = 0; side < 2; side++) {
			struct node *child = nodes[made].child[side] = lightest(nodes, made);

			child->parent = &nodes[made];
			nodes[made].weight += child->weight;
		}
	}
	for (size_t i = 0; i < COUNT; i++)
		at = encode(&nodes[text[i]], at);
	at = bits;
	for (size_t i = 0; i < COUNT; i++) {
		const struct node *node = &nodes[NODES - 1];

		while (node->child[0])
			node = node->child[*at++];
		REQUIRE(node - nodes == text[i]);
	}
}

static size_t free_tree(struct node *node)
{
	size_t count = node ? 1 + free_tree(node->child[0]) + free_tree(node->child[1]) : 0;

	free(node);
	return count;
}

static void search_tree(void)
{
	struct node *root = NULL;

	for (size_t i = 0; i < COUNT; i++) {
		struct node **link = &root, *node = calloc(1, sizeof(*node));

		node->weight = next_random();
		while (*link)
			link = &(*link)->child[node->weight > (*link)->weight];
		*link = node;
	}
	REQUIRE(free_tree(root) == COUNT);
}

#define TIMED(kernel) static double time_##kernel(long count) { return TIME(count, kernel()); }
TIMED(sort_numbers) TIMED(sort_strings) TIMED(fourier) TIMED(solve) TIMED(huffman) TIMED(search_tree)

int main(int argc, char **argv)
{
	static const struct test tests[] = {
		{ "sort-numbers", 10, 1, time_sort_numbers },
		{ "sort-strings", 4, 1, time_sort_strings },
		{ "fourier", 4, 1, time_fourier },
		{ "solve", 10, 1, time_solve },
		{ "huffman", 10, 1, time_huffman },
		{ "search-tree", 4, 1, time_search_tree },
	};

	return bench_main(argc, argv, tests, LENGTH(tests));
}
