// SPDX-License-Identifier: MIT
/*
 * Atomics across threads: transfers between accounts that all threads share,
 * each under a spin lock. Audits find the books balanced however the threads
 * interleave, so the result is the same for any number of them.
 */
#include "example.h"

#define ACCOUNTS 64
#define AUDIT_EVERY 256

static struct account {
	uint64_t locked;
	uint64_t balance; /* modulo 2^64, so a debt is fine */
} accounts[ACCOUNTS];

static uint64_t turnover;

static void lock(struct account *account)
{
	while (__sync_val_compare_and_swap(&account->locked, 0, 1))
		BCTR_COUNT("bank", "spins", 1);
}

/* BPF has no release store, but its exchange is fully ordered. */
static void unlock(struct account *account)
{
	(void)__atomic_exchange_n(&account->locked, 0, __ATOMIC_SEQ_CST);
}

/* Locks are taken in the order of the accounts, so `from` is the lower. */
static void transfer(struct account *from, struct account *to, uint64_t amount)
{
	lock(from);
	lock(to);
	from->balance -= amount;
	to->balance += amount;
	unlock(to);
	unlock(from);
	__sync_fetch_and_add(&turnover, amount);
	BCTR_COUNT("bank", "transfers", 1);
}

static bool books_balance(void)
{
	uint64_t total = 0;

	BCTR_COUNT("bank", "audits", 1);
	for (int i = 0; i < ACCOUNTS; i++) {
		lock(&accounts[i]);
		total += accounts[i].balance;
	}
	for (int i = 0; i < ACCOUNTS; i++)
		unlock(&accounts[i]);
	return !total;
}

uint64_t entry(void *mem, uint64_t len)
{
	uint64_t seed = 7, moved = 0;

	if (len < MIN_MEMORY)
		return 0;
	for (uint64_t i = 0; i < len / 4; i++) {
		uint32_t from = random_below(&seed, ACCOUNTS - 1);
		uint32_t to =
			from + 1 + random_below(&seed, ACCOUNTS - 1 - from);
		uint32_t amount = random_below(&seed, 1000);

		transfer(&accounts[from], &accounts[to], amount);
		moved += amount;
		if (i % AUDIT_EVERY == 0 && !books_balance())
			return 0;
	}
	/* The turnover holds at least what this run moved. */
	return __sync_val_compare_and_swap(&turnover, 0, 0) >= moved ? moved :
								       0;
}
