/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: the detector of double fetches. */
#ifndef _MM_MIDAS_DETECTOR_H
#define _MM_MIDAS_DETECTOR_H

#include <linux/jump_label.h>

DECLARE_STATIC_KEY_FALSE(midas_detector_key);

void midas_log_fetch(unsigned long start, unsigned long end);

static __always_inline bool midas_detecting(void)
{
	return IS_ENABLED(CONFIG_MIDAS_DETECTOR) && static_branch_unlikely(&midas_detector_key);
}

static __always_inline void midas_note_fetch(const void __user *from, unsigned long size)
{
	if (midas_detecting() && size)
		midas_log_fetch((unsigned long)from, (unsigned long)from + size);
}

#endif /* _MM_MIDAS_DETECTOR_H */
