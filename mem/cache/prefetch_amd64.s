#include "textflag.h"

// func prefetch(first *group, stride, count uint)
TEXT ·prefetch(SB), NOSPLIT, $0-24
	MOVQ first+0(FP), AX
	MOVQ stride+8(FP), BX
	MOVQ count+16(FP), CX
	SHLQ $6, BX

next:
	PREFETCHT0 (AX)
	ADDQ       BX, AX
	DECQ       CX
	JNZ        next
	RET
