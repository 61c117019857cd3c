// SPDX-License-Identifier: MIT
/* Many small calls: Fibonacci, Ackermann, and walks of a tree. */
#include "examples/bpf/example.h"

struct node {
	struct node *left, *right;
	uint64_t value;
};

static uint64_t fibonacci(uint64_t n)
{
	return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

static int ackermann(int m, int n)
{
	if (!m)
		return n + 1;
	return ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

static struct node *build(struct node *nodes, uint64_t n)
{
	if (!n)
		return NULL;
	nodes->value = n;
	nodes->left = build(nodes + 1, n / 2);
	nodes->right = build(nodes + 1 + n / 2, n - 1 - n / 2);
	return nodes;
}

static __attribute__((noinline)) uint64_t combine(uint64_t a, uint64_t b)
{
	return a * 3 + b;
}

static uint64_t fold(const struct node *node)
{
	if (!node)
		return 1;
	return combine(fold(node->left), fold(node->right)) ^ node->value;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t sum = fold(build(mem, len / sizeof(struct node)));

	sum = mix(sum, fibonacci(16 + len / 32768));
	return mix(sum, ackermann(2, len / 2048));
}
