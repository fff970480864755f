// SPDX-License-Identifier: GPL-2.0-only
/* A device that fetches user memory twice, on request. It knows nothing of Midas. */
#include <linux/completion.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/semaphore.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/uio.h>
#include <net/checksum.h>

#include "test_midas.h"

#define PATIENCE	(60 * HZ)

/**
 * struct session - One open file.
 * @running: Held while the script runs or is loaded.
 * @script: The steps.
 * @stopped: The script has paused or ended.
 * @is_paused: Which of the two.
 * @resumed: The test is done with its write.
 * @held: The page that stands for one under I/O, or NULL.
 * @is_pinned: Whether by FOLL_PIN, as against FOLL_GET.
 * @buffer: What the current step has read.
 */
struct session {
	struct semaphore running;
	struct test_midas_script script;
	struct completion stopped;
	bool is_paused;
	struct completion resumed;
	struct page *held;
	bool is_pinned;
	u8 buffer[TEST_MIDAS_MAX_SIZE] __aligned(8);
};

/* Reads in turn with each of the four sizes that get_user() has. */
#define read_words(get, to, from, size)					\
({									\
	size_t at = 0;							\
	int failed = 0;							\
									\
	for (; at + 15 <= (size); at += 15) {				\
		failed |= get(*(u64 *)((to) + at), (u64 __user *)((from) + at)); \
		failed |= get(*(u32 *)((to) + at + 8), (u32 __user *)((from) + at + 8)); \
		failed |= get(*(u16 *)((to) + at + 12), (u16 __user *)((from) + at + 12)); \
		failed |= get((to)[at + 14], (from) + at + 14);		\
	}								\
	for (; at < (size); at++)					\
		failed |= get((to)[at], (from) + at);			\
	failed;								\
})

static int read_unsafely(u8 *to, u8 __user *from, size_t size)
{
	size_t at;

	if (!user_read_access_begin(from, size))
		return -EFAULT;
	for (at = 0; at + sizeof(u64) <= size; at += sizeof(u64))
		unsafe_get_user(*(u64 *)(to + at), (u64 __user *)(from + at), fault);
	for (; at < size; at++)
		unsafe_get_user(to[at], from + at, fault);
	user_read_access_end();
	return 0;
fault:
	user_read_access_end();
	return -EFAULT;
}

/* Gives the lengths that the array describes. */
static int read_iovecs(u8 *to, u8 __user *from, size_t size)
{
	struct iovec fast[UIO_FASTIOV], *to_free = fast;
	unsigned int i, count = size / sizeof(struct iovec);
	struct iov_iter iter;
	ssize_t error;

	error = import_iovec(WRITE, (void __user *)from, count, UIO_FASTIOV, &to_free, &iter);
	if (error < 0)
		return error;
	for (i = 0; i < count; i++)
		((size_t *)to)[i] = iter.iov[i].iov_len;
	kfree(to_free);
	return 0;
}

/* As generic_perform_write() does. */
static bool read_atomically(u8 *to, struct iov_iter *iter)
{
	struct page *page = alloc_page(GFP_KERNEL);

	while (page && iov_iter_count(iter)) {
		size_t size = min(iov_iter_count(iter), PAGE_SIZE);

		if (iov_iter_fault_in_readable(iter, size))
			break;
		size = iov_iter_copy_from_user_atomic(page, iter, 0, size);
		iov_iter_advance(iter, size);
		memcpy(to, page_address(page), size);
		to += size;
	}
	if (page)
		__free_page(page);
	return !iov_iter_count(iter);
}

static int read_payload(u32 op, u8 *to, u8 __user *from, size_t size)
{
	struct iov_iter iter;
	struct iovec iov;
	__wsum sum = 0;

	if (import_single_range(WRITE, from, size, &iov, &iter))
		return -EFAULT;

	switch (op) {
	case TEST_MIDAS_ITER:
		return copy_from_iter_full(to, size, &iter) ? 0 : -EFAULT;
	case TEST_MIDAS_ITER_ATOMIC:
		return read_atomically(to, &iter) ? 0 : -EFAULT;
	case TEST_MIDAS_ITER_NOCACHE:
		return copy_from_iter_full_nocache(to, size, &iter) ? 0 : -EFAULT;
	case TEST_MIDAS_ITER_FLUSHCACHE:
		return copy_from_iter_flushcache(to, size, &iter) == size ? 0 : -EFAULT;
	case TEST_MIDAS_ITER_CHECKSUM:
		if (!csum_and_copy_from_iter_full(to, size, &sum, &iter))
			return -EFAULT;
		/* A sum that is right cancels the data's. */
		return csum_fold(csum_partial(to, size, ~sum)) ? -EBADMSG : 0;
	}
	return -EINVAL;
}

static int keep_number(u8 *to, long number)
{
	*(long *)to = number;
	return number < 0 ? number : 0;
}

static noinline int read_step(const struct test_midas_step *step, u8 *to)
{
	u8 __user *from = u64_to_user_ptr(step->address);
	u8 __user *result = u64_to_user_ptr(step->result);
	size_t size = step->size;
	int error;

	memset(to, 0, size);
	switch (step->op) {
	case TEST_MIDAS_COPY:
		error = copy_from_user(to, from, size) ? -EFAULT : 0;
		break;
	case TEST_MIDAS_COPY_UNCHECKED:
		error = __copy_from_user(to, from, size) ? -EFAULT : 0;
		break;
	case TEST_MIDAS_COPY_STRUCT:
		error = copy_struct_from_user(to, size, from, size);
		break;
#ifdef CONFIG_COMPAT
	case TEST_MIDAS_COPY_IN_USER:
		return copy_in_user(result, from, size) ? -EFAULT : 0;
#endif
	case TEST_MIDAS_GET_USER:
		error = read_words(get_user, to, from, size);
		break;
	case TEST_MIDAS_GET_USER_UNCHECKED:
		error = read_words(__get_user, to, from, size);
		break;
	case TEST_MIDAS_GET_USER_UNSAFE:
		error = read_unsafely(to, from, size);
		break;
	case TEST_MIDAS_STRNCPY:
		error = min(strncpy_from_user(to, from, size), 0L);
		break;
	case TEST_MIDAS_STRNLEN:
		error = keep_number(to, strnlen_user(from, size) ?: -EFAULT);
		break;
	case TEST_MIDAS_CHECK_ZEROED:
		error = keep_number(to, check_zeroed_user(from, size));
		break;
	case TEST_MIDAS_IOVEC:
		error = read_iovecs(to, from, size);
		break;
	default:
		error = read_payload(step->op, to, from, size);
	}
	return error ?: copy_to_user(result, to, size) ? -EFAULT : 0;
}

static int await(struct completion *event)
{
	long left = wait_for_completion_killable_timeout(event, PATIENCE);

	return left > 0 ? 0 : left ?: -ETIMEDOUT;
}

static int run_step(struct session *session, const struct test_midas_step *step)
{
	void __user *address = u64_to_user_ptr(step->address);

	if (step->size > TEST_MIDAS_MAX_SIZE || !access_ok(address, step->size))
		return -EINVAL;

	switch (step->op) {
	case TEST_MIDAS_PAUSE:
		session->is_paused = true;
		complete(&session->stopped);
		return await(&session->resumed);
	case TEST_MIDAS_PUT:
		if (copy_from_user(session->buffer, u64_to_user_ptr(step->result), step->size))
			return -EFAULT;
		return copy_to_user(address, session->buffer, step->size) ? -EFAULT : 0;
	default:
		return read_step(step, session->buffer);
	}
}

static int run_script(struct session *session)
{
	int i, error = 0;

	if (down_trylock(&session->running))
		return -EBUSY;
	for (i = 0; i < session->script.count && !error; i++)
		error = run_step(session, &session->script.steps[i]);
	session->is_paused = false;
	complete(&session->stopped);
	up(&session->running);
	return error;
}

static int load_script(struct session *session, const void __user *script)
{
	int error = 0;

	if (down_trylock(&session->running))
		return -EBUSY;
	if (copy_from_user(&session->script, script, sizeof(session->script)) ||
	    session->script.count > TEST_MIDAS_MAX_STEPS) {
		session->script.count = 0;
		error = -EINVAL;
	}
	reinit_completion(&session->stopped);
	reinit_completion(&session->resumed);
	up(&session->running);
	return error;
}

static int hold_page(struct session *session, unsigned long address, bool pin)
{
	if (session->held)
		return -EBUSY;
	session->is_pinned = pin;
	if (pin)
		return pin_user_pages_fast(address, 1, FOLL_WRITE, &session->held);
	return get_user_pages_fast(address, 1, FOLL_WRITE, &session->held);
}

static void release_page(struct session *session)
{
	set_page_dirty_lock(session->held);
	if (session->is_pinned)
		unpin_user_page(session->held);
	else
		put_page(session->held);
	session->held = NULL;
}

/* Brings nothing in. */
static int page_kind(unsigned long address)
{
	int kind = TEST_MIDAS_PAGE_ABSENT;
	struct page *page;
	u8 byte;

	if (copy_from_user_nofault(&byte, (u8 __user *)address, 1) ||
	    get_user_pages_fast(address, 1, 0, &page) != 1)
		return kind;

	if (is_zero_pfn(page_to_pfn(page)))
		kind = TEST_MIDAS_PAGE_ZERO;
	else
		kind = PageCompound(page) ? TEST_MIDAS_PAGE_HUGE : TEST_MIDAS_PAGE_ORDINARY;
	put_page(page);
	return kind;
}

static long test_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct session *session = file->private_data;

	switch (command) {
	case TEST_MIDAS_LOAD:
		return load_script(session, (const void __user *)argument);
	case TEST_MIDAS_RUN:
		return run_script(session);
	case TEST_MIDAS_AWAIT_PAUSE:
		return await(&session->stopped) ?: session->is_paused ? 0 : -ECANCELED;
	case TEST_MIDAS_RESUME:
		complete(&session->resumed);
		return 0;
	case TEST_MIDAS_GET_PAGE:
	case TEST_MIDAS_PIN_PAGE:
		return hold_page(session, argument, command == TEST_MIDAS_PIN_PAGE);
	case TEST_MIDAS_FILL_PAGE:
		if (!session->held)
			return -EINVAL;
		memset(page_address(session->held), argument, PAGE_SIZE);
		release_page(session);
		return 0;
	case TEST_MIDAS_PAGE_KIND:
		return page_kind(argument);
	case TEST_MIDAS_DEDUPE_COUNT:
		return atomic_long_read(&dedupe_differing_fetches);
	}
	return -ENOTTY;
}

static ssize_t test_write_iter(struct kiocb *iocb, struct iov_iter *from)
{
	return run_script(iocb->ki_filp->private_data) ?: iov_iter_count(from);
}

static int test_open(struct inode *inode, struct file *file)
{
	struct session *session = kvzalloc(sizeof(*session), GFP_KERNEL);

	if (!session)
		return -ENOMEM;
	sema_init(&session->running, 1);
	init_completion(&session->stopped);
	init_completion(&session->resumed);
	file->private_data = session;
	return 0;
}

static int test_release(struct inode *inode, struct file *file)
{
	struct session *session = file->private_data;

	if (session->held)
		release_page(session);
	kvfree(session);
	return 0;
}

static const struct file_operations test_fops = {
	.owner = THIS_MODULE,
	.open = test_open,
	.release = test_release,
	.write_iter = test_write_iter,
	.unlocked_ioctl = test_ioctl,
	.compat_ioctl = test_ioctl,
	.llseek = noop_llseek,
};

static struct miscdevice test_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "test_midas",
	.fops = &test_fops,
	.mode = 0600,
};
module_misc_device(test_device);

MODULE_DESCRIPTION("Fetches user memory twice, on request");
MODULE_LICENSE("GPL");
