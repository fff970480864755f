/* SPDX-License-Identifier: MIT */
/* This file among a program's inputs asks for cm_call_light(), which may weaken all of the program. */
