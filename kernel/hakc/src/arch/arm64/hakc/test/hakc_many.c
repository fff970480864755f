// SPDX-License-Identifier: GPL-2.0-only
/* Twenty compartments, so that some must share a colour. */
#include <linux/module.h>

#include "cliques.h"

#define DEFINE_ONE(n) \
	static u64 table##n[2] = { HAKC_SECRET }; \
	static u64 index##n(long index) { return table##n[index]; }

#define ONE(n) { table##n, index##n }

DEFINE_ONE(0) DEFINE_ONE(1) DEFINE_ONE(2) DEFINE_ONE(3) DEFINE_ONE(4)
DEFINE_ONE(5) DEFINE_ONE(6) DEFINE_ONE(7) DEFINE_ONE(8) DEFINE_ONE(9)
DEFINE_ONE(10) DEFINE_ONE(11) DEFINE_ONE(12) DEFINE_ONE(13) DEFINE_ONE(14)
DEFINE_ONE(15) DEFINE_ONE(16) DEFINE_ONE(17) DEFINE_ONE(18) DEFINE_ONE(19)

const struct hakc_one_of_many hakc_many[HAKC_MANY] = {
	ONE(0), ONE(1), ONE(2), ONE(3), ONE(4),
	ONE(5), ONE(6), ONE(7), ONE(8), ONE(9),
	ONE(10), ONE(11), ONE(12), ONE(13), ONE(14),
	ONE(15), ONE(16), ONE(17), ONE(18), ONE(19),
};
EXPORT_SYMBOL_GPL(hakc_many);

MODULE_LICENSE("GPL");
