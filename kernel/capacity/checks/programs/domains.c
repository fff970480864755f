// SPDX-License-Identifier: GPL-2.0-only
/* What must go on working inside a domain. The plain builds have none. */
#include <capacity.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>

#include "programs.h"

#ifndef __CAPACITY__
#undef capac_enter
#define capac_init(config)
#define capac_enter(domain, instance)
#define capac_exit()
#define capac_malloc(size) calloc(1, size)
#endif

struct text { char *start, *other; };

static sem_t ready;
static jmp_buf back;

/* Each of these places holds an ambient pointer at some time, or is another object's. */
static NOINLINE void mix(struct text *moved, struct text *mixed, struct text *left, int choice)
{
	char *old = moved->start;

	moved->start = capac_malloc(16);
	strcpy(moved->start, old);
	mixed->start = capac_malloc(16);
	if (choice)
		mixed->start = "replaced";
	mixed->other = choice ? "chosen" : capac_malloc(16);
	printf("%s %s %s %s %s\n", moved->start, moved->other, mixed->start, mixed->other, left->start);
}

static NOINLINE void move_each(struct text *text, const struct text *end)
{
	for (; text < end; text++) {
		puts(text->other);
		text->other = capac_malloc(16);
	}
}

static void say(void *text)
{
	puts(text);
}

static void *wait_forever(void *in_condition)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	static pthread_cond_t never = PTHREAD_COND_INITIALIZER;

	capac_enter(2, 5);
	pthread_cleanup_push(say, strcpy(capac_malloc(16), "cancelled"));
	sem_post(&ready);
	while (in_condition && !pthread_mutex_lock(&mutex))
		pthread_cond_wait(&never, &mutex);
	pause();
	pthread_cleanup_pop(0);
	return NULL;
}

DOM_PRIV_FUNC static void leave_frame(void)
{
	char variables[64] = "left";

	puts(HIDDEN(&variables[0]));
	longjmp(back, 1);
}

static void jump_in_handler(int number)
{
	if (!setjmp(back))
		longjmp(back, 1);
	puts("jumped");
}

int main(void)
{
	struct text texts[] = { { "moved", "beside" }, { 0 }, { "left alone" } };
	char other_stack[65536];
	pthread_t thread;

	capac_init(NULL);
	sem_init(&ready, 0, 0);
	for (long in_condition = 0; in_condition < 2; in_condition++) {
		pthread_create(&thread, NULL, wait_forever, (void *)in_condition);
		sem_wait(&ready);
		usleep(50000);
		pthread_cancel(thread);
		pthread_join(thread, NULL);
	}

	sigaltstack(&(stack_t){ .ss_sp = other_stack, .ss_size = sizeof(other_stack) }, NULL);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = jump_in_handler, .sa_flags = SA_ONSTACK },
		  NULL);
	capac_enter(1, 0);
	mix(&texts[0], &texts[1], &texts[2], HIDDEN(1));
	move_each(texts, HIDDEN(&texts[2]));
	if (!setjmp(back))
		leave_frame();
	raise(SIGUSR1);
	capac_exit();
}
