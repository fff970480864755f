/* A key that apps may sign with, and that only the engine may export. */
#include "browser.h"

SC_PRIVATE(CRYPTO) long key = 0x4b4559;

/* It stands in for a real signature. */
SC_GATE(CRYPTO, SC_FROM_ANYONE, sign, long message)
{
	return (unsigned long)(message ^ key) * 0x9e3779b97f4a7c15 >> 40;
}

SC_GATE(CRYPTO, SC_FROM(ENGINE), export_key, void)
{
	return key;
}

#ifdef SC_MONOLITHIC
const void *const past_export_key_gate = export_key;
#else
const void *const past_export_key_gate = export_key_body;
#endif
