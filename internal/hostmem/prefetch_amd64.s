#include "textflag.h"

// func prefetchOne(p unsafe.Pointer)
TEXT ·prefetchOne(SB), NOSPLIT, $0-8
	MOVQ       p+0(FP), AX
	PREFETCHT0 (AX)
	RET

// func prefetch(p unsafe.Pointer, offset, stride, count uint)
TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ p+0(FP), AX
	ADDQ offset+8(FP), AX
	MOVQ stride+16(FP), BX
	MOVQ count+24(FP), CX

next:
	PREFETCHT0 (AX)
	ADDQ       BX, AX
	DECQ       CX
	JG         next
	RET
