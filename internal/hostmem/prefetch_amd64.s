#include "textflag.h"

// func PrefetchEvery(first unsafe.Pointer, stride, count uint)
TEXT ·PrefetchEvery(SB), NOSPLIT, $0-24
	MOVQ first+0(FP), AX
	MOVQ stride+8(FP), BX
	MOVQ count+16(FP), CX

next:
	PREFETCHT0 (AX)
	ADDQ       BX, AX
	DECQ       CX
	JNZ        next
	RET
