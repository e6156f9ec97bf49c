#include "go_asm.h"
#include "textflag.h"

// func prefetchOne(p unsafe.Pointer)
TEXT ·prefetchOne(SB), NOSPLIT, $0-8
	MOVQ       p+0(FP), AX
	PREFETCHT0 (AX)
	RET

// func prefetchTwo(p, q unsafe.Pointer)
TEXT ·prefetchTwo(SB), NOSPLIT, $0-16
	MOVQ       p+0(FP), AX
	MOVQ       q+8(FP), BX
	PREFETCHT0 (AX)
	PREFETCHT0 (BX)
	RET

// func prefetchPairs(p, q unsafe.Pointer)
TEXT ·prefetchPairs(SB), NOSPLIT, $0-16
	MOVQ       p+0(FP), AX
	MOVQ       q+8(FP), BX
	PREFETCHT0 (AX)
	PREFETCHT0 const_LineBytes(AX)
	PREFETCHT0 (BX)
	PREFETCHT0 const_LineBytes(BX)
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

// func prefetchRows(p unsafe.Pointer, width uintptr, rows *Rows)
TEXT ·prefetchRows(SB), NOSPLIT, $0-24
	MOVQ rows+16(FP), DI
	MOVQ Rows_First(DI), SI
	MOVQ Rows_Count(DI), CX
	MOVQ width+8(FP), BX
	MOVL Rows_Offset(DI), AX
	IMULQ BX, AX
	ADDQ p+0(FP), AX

next:
	MOVL       (SI), DX
	ANDL       Rows_Mask(DI), DX
	IMULQ      BX, DX
	PREFETCHT0 (AX)(DX*1)
	ADDQ       Rows_Stride(DI), SI
	DECQ       CX
	JG         next
	RET
