// SPDX-License-Identifier: GPL-2.0-only
/* The fault of the paper's Listing 3: it writes at an index that nothing bounds. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "message.h"

static unsigned long table[HAKC_SLOTS];
module_param_array(table, ulong, NULL, 0400);

/* So that a test can aim. */
static unsigned long address = (unsigned long)table;
module_param(address, ulong, 0400);

static long writer_ioctl(struct file *file, unsigned int request, unsigned long argument)
{
	struct hakc_message __user *theirs = (void __user *)argument;
	struct hakc_message *message = memdup_user(theirs, sizeof(*message));
	long err = 0;

	if (IS_ERR(message))
		return PTR_ERR(message);
	if (request == HAKC_PUT) {
		table[message->index] = message->value;
	} else if (request == HAKC_GET) {
		/* The message is the reader's for this call, and ours again after it. */
		message->value = hakc_reader_get(message);
		err = copy_to_user(theirs, message, sizeof(*message)) ? -EFAULT : 0;
	} else {
		err = -ENOTTY;
	}
	kfree(message);
	return err;
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.unlocked_ioctl = writer_ioctl,
};

static struct miscdevice writer = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "hakc_writer",
	.fops = &operations,
};
module_misc_device(writer);

MODULE_LICENSE("GPL");
