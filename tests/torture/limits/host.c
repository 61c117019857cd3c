// SPDX-License-Identifier: MIT
/* Live threads that count and read. It prints the total that is due. */
#include <benchctr/benchctr.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

#define THREADS 40
#define COUNTS 1000
#define STACK_SIZE ((size_t)256 * 1024)

static sem_t counted, released;
static bctr_id id;

static void *count(void *unused)
{
	for (int i = 0; i < COUNTS; i++)
		bctr_inc(id);
	bctr_read(id);
	sem_post(&counted);
	sem_wait(&released);
	return NULL;
}

int main(void)
{
	pthread_t threads[THREADS];
	pthread_attr_t small;
	int n = 0;

	if (bctr_register("host", "counts", &id)) {
		fprintf(stderr, "%s\n", bctr_last_error());
		return 1;
	}
	sem_init(&counted, 0, 0);
	sem_init(&released, 0, 0);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, STACK_SIZE);
	while (n < THREADS && !pthread_create(&threads[n], &small, count, NULL))
		n += !sem_wait(&counted);
	for (int i = 0; i < n; i++)
		sem_post(&released);
	for (int i = 0; i < n; i++)
		pthread_join(threads[i], NULL);
	printf("%d\n", n * COUNTS);
	return bctr_read(id) != (uint64_t)n * COUNTS;
}
