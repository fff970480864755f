// SPDX-License-Identifier: MIT
/* µTiles: a thread for each compartment, and a tile for each region. A call wakes the thread. */
#include <semaphore.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>
#include <utiles.h>

#include "compartments.h"

#define MOST		1024
#define STACK_SIZE	(1 << 16)

static struct compartment {
	pid_t tid;
	sem_t asked, answered;
	long entry, first, second, result;
} all[MOST];
static long count = 1;
static int tiles[(1ULL << 32) / UTILE_GRANULE];

static int *tile_at(long address)
{
	return &tiles[(unsigned long)address / UTILE_GRANULE];
}

long cm_start(void)
{
	all[CM_MAIN].tid = utile_tid(pthread_self());
	return 0;
}

static void *serve(void *argument)
{
	struct compartment *self = argument;

	while (!sem_wait(&self->asked)) {
		self->result = cm_dispatch(self->entry, self->first, self->second);
		sem_post(&self->answered);
	}
	cm_fail("a compartment was interrupted");
}

long cm_create(void)
{
	pthread_attr_t attributes;
	pthread_t thread;

	if (count == MOST)
		return CM_UNSUPPORTED;
	sem_init(&all[count].asked, 0, 0);
	sem_init(&all[count].answered, 0, 0);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	if (pthread_create(&thread, &attributes, serve, &all[count]))
		return CM_REFUSED;
	all[count].tid = utile_tid(thread);
	return count++;
}

long cm_alloc(size_t size, int rights)
{
	long region;
	int tile;

	if (rights & CM_PUBLIC)
		return cm_map(size, rights);
	tile = utile_create();
	region = tile < 0 ? 0 : (long)utile_mmap(tile, NULL, size);
	if (!region || (rights & CM_EXECUTE && utile_mprotect(tile, PROT_WRITE | PROT_EXEC)))
		return CM_REFUSED;
	*tile_at(region) = tile;
	return region;
}

long cm_call(long compartment, long entry, long first, long second)
{
	struct compartment *callee = &all[compartment];

	callee->entry = entry;
	callee->first = first;
	callee->second = second;
	sem_post(&callee->asked);
	return sem_wait(&callee->answered) ? CM_REFUSED : callee->result;
}

long cm_transfer(long region, size_t size, long to)
{
	struct utile_info tile = { *tile_at(region), UTILE_READ_WRITE };

	return utile_grant(&tile, 1, all[to].tid) || utile_revoke_grant(&tile, 1, 0) ? CM_REFUSED : 0;
}

long cm_share(long region, size_t size, long with, int rights)
{
	struct utile_info tile = { *tile_at(region), rights & CM_WRITE ? UTILE_READ_WRITE : UTILE_READ };

	return utile_transfer_caps(&tile, 1, all[with].tid) ? CM_REFUSED : 0;
}

long cm_revoke(long region, size_t size, long from)
{
	return utile_revoke_grant(&(struct utile_info){ *tile_at(region), 0 }, 1, all[from].tid) ?
		CM_REFUSED : 0;
}

long cm_try_raising_rights(long address)
{
	utile_declassify(&(struct utile_info){ *tile_at(address), UTILE_READ }, 1);
	utile_unlock(*tile_at(address));
	mprotect((void *)address, UTILE_GRANULE, PROT_READ);
	return address;
}

static struct {
	cm_entry *function;
	long argument, result;
	sem_t done;
} errand;

static void run_errand(int number)
{
	errand.result = errand.function(errand.argument, 0);
	sem_post(&errand.done);
}

/* Threads share their signal handlers, and a handler has the rights of the thread that it stops. */
long cm_try_entering(long compartment, cm_entry *function, long argument)
{
	errand.function = function;
	errand.argument = argument;
	sem_init(&errand.done, 0, 0);
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = run_errand, .sa_flags = SA_RESTART }, NULL);
	if (tgkill(getpid(), all[compartment].tid, SIGUSR1) || sem_wait(&errand.done))
		return CM_REFUSED;
	return errand.result;
}
