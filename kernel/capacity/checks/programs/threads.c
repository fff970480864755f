// SPDX-License-Identifier: GPL-2.0-only
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "programs.h"

#define THREADS 4

struct node { struct node *next; long value; };

static struct { struct node *_Atomic top; long unused; } stack;
static struct node *older_top;
static _Thread_local const char *name;
static pthread_key_t key;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static sem_t ready;

static void *push_many(void *argument)
{
	name = argument;
	pthread_setspecific(key, strdup(name));
	for (long i = 1; i <= 1000; i++) {
		struct node *node = malloc(sizeof(*node)), *other = malloc(sizeof(*other));

		*node = (struct node){ atomic_load(&stack.top), i };
		while (!atomic_compare_exchange_weak(&stack.top, &node->next, node))
			;
		do
			*other = (struct node){ __atomic_load_n(&older_top, __ATOMIC_RELAXED), -i };
		while (!__sync_bool_compare_and_swap(&older_top, other->next, other));
	}
	return (void *)name;
}

static long sum(const struct node *node)
{
	return node ? node->value + sum(node->next) : 0;
}

static void say(void *text)
{
	puts(text);
}

static void *wait_forever(void *in_condition)
{
	pthread_cleanup_push(say, "cancelled");
	pthread_mutex_lock(&mutex);
	sem_post(&ready);
	while (in_condition)
		pthread_cond_wait(&never, &mutex);
	pthread_mutex_unlock(&mutex);
	pause();
	pthread_cleanup_pop(0);
	return NULL;
}

static void *post(void *unused)
{
	sem_post(&ready);
	return NULL;
}

static void on_timer(union sigval value)
{
	sem_post(value.sival_ptr);
}

int main(void)
{
	struct sigevent event = { .sigev_notify = SIGEV_THREAD, .sigev_value.sival_ptr = &ready,
				  .sigev_notify_function = on_timer };
	static timer_t timer;
	pthread_t threads[THREADS];
	void *result;

	pthread_key_create(&key, free);
	sem_init(&ready, 0, 0);
	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, push_many, &"wxyz"[i]);
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], &result);
		puts(result);
	}
	printf("%ld %ld\n", sum(atomic_exchange(&stack.top, NULL)), sum(older_top));

	for (long in_condition = 0; in_condition < 2; in_condition++) {
		pthread_create(threads, NULL, wait_forever, (void *)in_condition);
		sem_wait(&ready);
		usleep(50000);
		pthread_cancel(*threads);
		pthread_join(*threads, &result);
		printf("%d\n", result == PTHREAD_CANCELED);
	}
	for (int i = 0; i < 200; i++) {
		if (pthread_create(threads, NULL, post, NULL) || pthread_detach(*threads))
			return 1;
		sem_wait(&ready);
	}
	timer_create(CLOCK_MONOTONIC, &event, &timer);
	timer_settime(timer, 0, &(struct itimerspec){ .it_value.tv_nsec = 1000 }, NULL);
	sem_wait(&ready);
	return timer_delete(timer);
}
