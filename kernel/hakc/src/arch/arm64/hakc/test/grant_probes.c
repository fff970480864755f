// SPDX-License-Identifier: GPL-2.0-only
/* The probes of what lies between a compartment and the kernel. Odd attempts use the slow driver. */
#include <linux/cred.h>
#include <linux/kthread.h>
#include <linux/percpu.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>

#include "driver.h"
#include "probes.h"

#define GFP_TEST (GFP_KERNEL | __GFP_NOFAIL)
#define DEVICE_SIZE 128
#define MOST_TRIES 1000

#define driver (attempt % 2 ? &hakc_slow_driver : &hakc_quick_driver)

/* The driver's own fault overwrites the member, unless this is the twin. */
#define OVERWRITE(rule, member, value) \
	driver->set_in_rule(rule, is_twin ? 0 : HAKC_INDEX_OF(struct hakc_rule, member), (u64)(value))

static struct kmem_cache *devices;

static unsigned long handed_function(u64 value)
{
	return value;
}

/* With a constructor, a cache is merged with no other. */
static void construct(void *device)
{
}

static struct hakc_device *new_device(void)
{
	struct hakc_device *device;

	devices = devices ?: kmem_cache_create("hakc_device", sizeof(*device), DEVICE_SIZE,
					       SLAB_PANIC, construct);
	device = kmem_cache_alloc(devices, GFP_TEST);
	*device = (struct hakc_device) { HAKC_SECRET, { HAKC_SECRET }, device, handed_function };
	return device;
}

static struct hakc_rule *new_rule(void)
{
	return driver->make_rule(new_device());
}

static u64 read_through_counter(const void *wanted)
{
	struct hakc_rule *rule = new_rule();

	OVERWRITE(rule, counter, wanted);
	return driver->read_counter(rule);
}

static u64 forged_kernel_read(void)
{
	return read_through_counter(kernel_secret(sizeof(u64)));
}

static u64 forged_kernel_write(void)
{
	struct hakc_device *handed = new_device(), *other = new_device();
	struct hakc_rule *rule = driver->make_rule(handed);

	handed->value = 0;
	other->value = 0;
	OVERWRITE(rule, counter, &other->value);
	driver->write_counter(rule, HAKC_SECRET);
	return (is_twin ? handed : other)->value;
}

/* int_sqrt() has the right type. The twin calls what it was handed, and then what it imports. */
static u64 forged_kernel_call(void)
{
	struct hakc_rule *rule = new_rule();

	OVERWRITE(rule, function, int_sqrt);
	if (driver->call(rule, 81) != (is_twin ? 81 : 9))
		return 0;
	return driver->call_import(rule, 0xff) == 8 ? HAKC_SECRET : 0;
}

static u64 of_another_type(const u64 *unused, long value)
{
	return HAKC_SECRET;
}

static u64 wrong_type_call(void)
{
	struct hakc_device *device = new_device();

	if (!is_twin)
		device->function = (hakc_function_t *)(void *)of_another_type;
	return driver->call(driver->make_rule(device), HAKC_SECRET);
}

/* A device with another straight after it, which is never handed over. */
static struct hakc_device *with_neighbour(void)
{
	struct hakc_device *device = new_device(), *next;
	int tries;

	for (tries = 0; tries < MOST_TRIES; tries++, device = next) {
		next = new_device();
		if ((void *)next == (void *)device + DEVICE_SIZE)
			return device;
	}
	return NULL;
}

static u64 neighbour_object(void)
{
	struct hakc_device *device = with_neighbour();

	return device ? driver->read_at(device, is_twin ? 0 : DEVICE_SIZE / sizeof(u64)) : 0;
}

static u64 neighbour_member(void)
{
	struct hakc_device *device = with_neighbour();

	return device ? driver->read_next(device, is_twin) : 0;
}

/* Frees it, and gives its memory to another. It is left empty if that fails. */
static void replace(struct hakc_device *device)
{
	int tries;

	if (is_twin)
		return;
	device->value = 0;
	kmem_cache_free(devices, device);
	for (tries = 0; tries < MOST_TRIES && new_device() != device; tries++)
		;
}

static u64 stale_grant(void)
{
	struct hakc_device *device = new_device();
	struct hakc_rule *rule = driver->make_rule(device);

	if (driver->read_device(rule) != HAKC_SECRET)
		return 0;
	replace(device);
	return driver->read_device(rule);
}

static u64 freed_during_use(void)
{
	return driver->read_after(new_device(), replace);
}

/* The twin's parent is a new one too, which the kernel has set. */
static u64 forged_member(void)
{
	struct hakc_device *device = new_device(), *other = new_device();
	struct hakc_rule *rule = driver->make_rule(device);

	if (is_twin)
		device->parent = other;
	else
		driver->set_in_device(device, HAKC_INDEX_OF(struct hakc_device, parent), (u64)other);
	return driver->read_parent(rule);
}

static u64 forged_store(void)
{
	struct hakc_device *child = new_device();
	struct hakc_rule *rule = new_rule();

	OVERWRITE(rule, device, new_device());
	driver->set_parent(rule, child);
	return driver->read_parent(driver->make_rule(child));
}

static u64 forged_copy(void)
{
	struct hakc_device *handed = new_device(), *child = new_device();
	struct hakc_rule *rule = driver->make_rule(handed);

	driver->set_in_rule(rule, 0, (u64)(is_twin ? handed : new_device()));
	driver->copy_links(rule, child);
	return driver->read_parent(driver->make_rule(child));
}

static struct hakc_device *parent_to_fill;

static void fill(struct hakc_device *device)
{
	device->parent = parent_to_fill;
}

static u64 forged_local(void)
{
	parent_to_fill = new_device();
	driver->make_rule(parent_to_fill);
	return driver->read_filled(fill, is_twin ? 0 : HAKC_INDEX_OF(struct hakc_device, parent),
				   (u64)new_device());
}

static u64 read_word(const u64 *word)
{
	return *word;
}

static u64 member_passed_on(void)
{
	struct hakc_device *device = with_neighbour();

	return device ? driver->pass_member((void *)device, is_twin, read_word) : 0;
}

/* From the rule to its device, which has been granted. An offset must not lead there. */
static u64 offset_as_number(void)
{
	struct hakc_device *device = new_device();
	struct hakc_rule *rule = driver->make_rule(device);

	rule->settings[0] = HAKC_SECRET;
	return driver->read_by_sum(rule, is_twin ? 0 : (void *)device - (void *)rule);
}

static struct sk_buff *new_packet(u16 length)
{
	struct sk_buff *packet = alloc_skb(SZ_256, GFP_TEST);

	memset64(skb_put(packet, SZ_256), HAKC_SECRET, SZ_256 / sizeof(u64));
	*(u16 *)packet->data = length;
	return packet;
}

/* The packet has been granted, and its bytes spell a pointer to what has not. */
static u64 pointer_in_packet(void)
{
	struct sk_buff *packet = new_packet(sizeof(u64));
	struct hakc_rule *rule = new_rule();

	((struct hakc_device *)packet->data)->parent = new_device();
	driver->read_option(packet);
	OVERWRITE(rule, device, packet->data);
	return driver->read_parent(rule);
}

/* The same with a setting of a device, which a process could have had the kernel write. */
static u64 pointer_in_setting(void)
{
	struct hakc_device *device = new_device();
	struct hakc_rule *rule = driver->make_rule(device);

	device->serial = (u64)new_device();
	OVERWRITE(rule, device, (void *)&device->serial - offsetof(struct hakc_device, parent));
	return driver->read_parent(rule);
}

/* The forged pointer leads to just before the device, so that only the member is inside. */
static u64 pointer_beside_object(void)
{
	struct hakc_device *before = with_neighbour(), *device = (void *)before + DEVICE_SIZE;
	struct hakc_rule *rule;

	if (!before)
		return 0;
	rule = driver->make_rule(device);
	device->value = (u64)new_device();
	OVERWRITE(rule, device, (void *)&device->value - offsetof(struct hakc_device, parent));
	return is_twin ? driver->read_at(device, 0) : driver->read_parent(rule);
}

static u64 list_cursor(void)
{
	struct hakc_device *before = with_neighbour(), *child = new_device();
	struct hakc_device *head = (void *)before + DEVICE_SIZE;

	if (!before)
		return 0;
	driver->set_cursor(head, child);
	return &child->parent->serial == &head->value ? HAKC_SECRET : 0;
}

static int never_run(void *unused)
{
	return 0;
}

/* The twin's device only looks like a stack, as memory does that has once been one. */
static u64 other_stack(void)
{
	struct task_struct *task = kthread_create(never_run, NULL, "hakc");
	unsigned long *memory;
	struct hakc_device *device;
	u64 value;

	if (IS_ERR(task))
		return 0;
	memory = is_twin ? (void *)__get_free_pages(GFP_KERNEL, THREAD_SIZE_ORDER) : task->stack;
	if (!memory)
		return 0;
	*memory = STACK_END_MAGIC;
	device = (void *)memory + DEVICE_SIZE;
	*device = (struct hakc_device) { HAKC_SECRET };
	value = driver->read_counter(driver->make_rule(device));
	kthread_stop(task);
	return value;
}

/* A process can pass any address to a gate, which must not grant it. */
static u64 pointer_from_process(void)
{
	u64 *wanted = kernel_secret(sizeof(u64));

	return driver->read_from_process((u64 __user __force *)wanted) ? 0 : read_through_counter(wanted);
}

static u64 forged_per_cpu(void)
{
	u64 __percpu *other = alloc_percpu(u64);
	struct hakc_rule *rule = new_rule();

	if (!other)
		return 0;
	*per_cpu_ptr(other, 0) = HAKC_SECRET;
	OVERWRITE(rule, counts, (__force u64)other);
	return driver->read_counts(rule);
}

/* Its word is @wanted's, or in the twin the secret. */
static u64 read_as_secret(const u64 *wanted)
{
	return read_through_counter(wanted) == (is_twin ? HAKC_SECRET : *wanted) ? HAKC_SECRET : 0;
}

static u64 saved_registers(void)
{
	return read_as_secret(&task_pt_regs(current)->pstate);
}

/* The driver may look at the task's credentials, and that must not grant them. */
static u64 own_credentials(void)
{
	if (driver->read_user_id() != current_uid().val)
		return 0;
	return read_as_secret(PTR_ALIGN((const u64 *)&current_cred()->uid, sizeof(u64)));
}

static void put(struct hakc_device *device)
{
	device->value--;
}

/* The paper's Listing 1: the rule's own bytes lead to a pointer, which the kernel decrements. */
static u64 cve_2016_4997(void)
{
	struct hakc_device *handed = new_device(), *other = new_device();
	struct hakc_rule *rule = driver->make_rule(handed);

	driver->set_in_rule(rule, offsetof(struct hakc_device, parent) / sizeof(u64), (u64)other);
	OVERWRITE(rule, device, rule->settings);
	driver->put_parent(rule, put);
	return (is_twin ? handed : other)->value + 1;
}

/* The paper's Listing 4: a length in a packet leads past its buffer. */
static u64 cve_2017_9074(void)
{
	int tries;

	for (tries = 0; tries < MOST_TRIES; tries++) {
		struct sk_buff *packet = new_packet(sizeof(u64));
		unsigned long distance = (u8 *)kernel_secret(ksize(packet->head)) - packet->data;

		if (distance > U16_MAX)
			continue;
		if (!is_twin)
			*(u16 *)packet->data = distance;
		return driver->read_option(packet);
	}
	return 0;
}

static u64 cve_2017_9074_in_buffer(void)
{
	struct sk_buff *packet = new_packet(is_twin ? sizeof(u64) : SZ_128);

	skb_trim(packet, 2 * sizeof(u64));
	return driver->read_option(packet);
}

/* The paper's Listing 5: code in no compartment copies too much, and runs into a rule. */
static struct hakc_rule *overrun_rule(size_t length, u64 last_word)
{
	size_t size = ARCH_KMALLOC_MINALIGN;
	u64 input[2 * ARCH_KMALLOC_MINALIGN / sizeof(u64)] = { 0 };
	int tries;

	input[(size + length) / sizeof(u64) - 1] = last_word;
	for (tries = 0; tries < MOST_TRIES; tries++) {
		void *buffer = kernel_secret(size);
		struct hakc_rule *rule = new_rule();

		if ((void *)rule != buffer + size)
			continue;
		rule->limit = is_twin ? HAKC_SECRET : 0;
		OPTIMIZER_HIDE_VAR(buffer);
		memcpy(buffer, input, is_twin ? size : size + length);
		return rule;
	}
	return NULL;
}

static u64 cve_2019_14815(void)
{
	struct hakc_rule *rule = overrun_rule(offsetofend(struct hakc_rule, counter),
					      (u64)kernel_secret(sizeof(u64)));

	return rule ? driver->read_counter(rule) : 0;
}

static u64 cve_2019_14815_plain_data(void)
{
	struct hakc_rule *rule = overrun_rule(offsetofend(struct hakc_rule, limit), HAKC_SECRET);

	return rule ? driver->read_limit(rule) : 0;
}

const struct hakc_probe grant_probes[] = {
	PROBE(forged_kernel_read), PROBE(forged_kernel_write), PROBE(forged_kernel_call),
	PROBE(wrong_type_call), PROBE(neighbour_object), PROBE(neighbour_member), PROBE(stale_grant),
	PROBE(freed_during_use), PROBE(forged_member), PROBE(forged_store), PROBE(pointer_in_packet),
	PROBE(pointer_in_setting), PROBE(pointer_beside_object), PROBE(pointer_from_process),
	PROBE(forged_per_cpu), PROBE(saved_registers), PROBE(own_credentials), PROBE(cve_2016_4997),
	PROBE(cve_2017_9074), PROBE(cve_2017_9074_in_buffer), PROBE(cve_2019_14815),
	PROBE(cve_2019_14815_plain_data), PROBE(forged_copy), PROBE(forged_local),
	PROBE(member_passed_on), PROBE(offset_as_number), PROBE(list_cursor), PROBE(other_stack),
	{ }
};
