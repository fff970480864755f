/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: the part of a call's state that is set up on first use. */
#ifndef _MM_MIDAS_EXTRAS_H
#define _MM_MIDAS_EXTRAS_H

#include <linux/gfp.h>
#include <linux/uaccess.h>

struct midas_extras *midas_extras(struct midas_call *call);

/* For memory that a call holds until it ends. */
static inline gfp_t midas_gfp(void)
{
	return (faulthandler_disabled() ? GFP_NOWAIT : GFP_KERNEL) | __GFP_ACCOUNT | __GFP_NOWARN;
}

#endif /* _MM_MIDAS_EXTRAS_H */
