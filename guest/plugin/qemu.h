/* SPDX-License-Identifier: MIT */
/* What the plug-in calls in QEMU 10.0. Debian ships no header for it. */
#ifndef QEMU_H
#define QEMU_H

#include <stddef.h>
#include <stdint.h>

#define PLUGIN_VERSION 4
#define EXPORTED __attribute__((visibility("default")))

typedef uint64_t plugin_id;
struct block;
struct instruction;
struct memory_block;
struct handle;

struct qemu_info {
	const char *target;
};

/* GLib's arrays, in which registers come. */
struct array {
	void *data;
	unsigned int length;
};

struct register_description {
	struct handle *handle;
	const char *name;
	const char *feature;
};

enum { READS_NO_REGISTERS, READS_REGISTERS };
enum { LOADS_AND_STORES = 3 };

typedef void on_execution(unsigned int cpu, void *data);
typedef void on_access(unsigned int cpu, uint32_t kind, uint64_t address, void *data);

void qemu_plugin_reset(plugin_id id, void (*then)(plugin_id));
void qemu_plugin_register_vcpu_tb_trans_cb(plugin_id id, void (*call)(plugin_id, struct block *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct block *block, on_execution *call, int reads,
					  void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct instruction *instruction, on_execution *call,
					    int reads, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct instruction *instruction, on_access *call, int reads,
				      int kinds, void *data);

size_t qemu_plugin_tb_n_insns(const struct block *block);
struct instruction *qemu_plugin_tb_get_insn(const struct block *block, size_t index);
size_t qemu_plugin_insn_data(const struct instruction *instruction, void *bytes, size_t room);
size_t qemu_plugin_insn_size(const struct instruction *instruction);
uint64_t qemu_plugin_insn_vaddr(const struct instruction *instruction);
void *qemu_plugin_insn_haddr(const struct instruction *instruction);

struct array *qemu_plugin_get_registers(void);
int qemu_plugin_read_register(struct handle *handle, struct array *bytes);
struct array *g_byte_array_new(void);

/*
 * These are no part of the interface for plug-ins. QEMU exports them for its modules.
 *
 * Where processors take turns, a callback is told which one translated its code, and not which
 * one runs it. So they are told apart by this pointer.
 */
extern __thread void *current_cpu __attribute__((tls_model("initial-exec")));
/* The guest's clock, and the part of it that was instructions. Valid only between two blocks. */
int64_t icount_get(void);
int64_t icount_get_raw(void);
int qemu_ram_foreach_block(int (*call)(struct memory_block *, void *), void *data);
void *qemu_ram_get_host_addr(struct memory_block *block);
uintptr_t qemu_ram_get_used_length(struct memory_block *block);

struct object_class {
	struct {
		const char *name;
		size_t class_size, instance_size;
	} *type;
};

struct object_class *object_class_by_name(const char *name);

/* How an instance of the class "cpu" ends. */
struct end_of_cpu {
	void *callbacks_for_helpers;
	uint64_t rest[3];
};

#endif
