package lanes

import (
	"math"
	"unsafe"

	"clsim/internal/opencl/ir"
)

type (
	word    interface{ uint32 | uint64 }
	element interface {
		word | int32 | int64 | float32 | float64
	}
)

// plain returns the loop in Go.
func plain(s signature) Func {
	f := ir.Eval(s.op, s.result, s.arg)
	if f == nil || s.arg == ir.Bool && s.result == ir.Bool {
		return nil
	}
	if loop := inlined(s); loop != nil {
		return loop
	}
	wideArg, wideResult := isWide(s.arg), isWide(s.result)
	switch {
	case s.result == ir.Bool && wideArg:
		return compare(func(x, y uint64) bool { return f(x, y, 0) != 0 })
	case s.result == ir.Bool:
		return compare(func(x, y uint32) bool { return f(uint64(x), uint64(y), 0) != 0 })
	case wideResult && wideArg:
		return evaluate[uint64, uint64](f, arity(s.op))
	case wideResult:
		return evaluate[uint64, uint32](f, arity(s.op))
	case wideArg:
		return evaluate[uint32, uint64](f, arity(s.op))
	}
	return evaluate[uint32, uint32](f, arity(s.op))
}

func isWide(t ir.Type) bool { return t == ir.I64 || t == ir.F64 }

func arity(op ir.Op) int {
	switch {
	case op == ir.OpFMA || op == ir.OpSelect:
		return 3
	case op <= ir.OpMaxU, ir.OpFAdd <= op && op <= ir.OpFDiv, op == ir.OpFMin, op == ir.OpFMax,
		ir.OpEq <= op && op <= ir.OpFLe:
		return 2
	}
	return 1
}

// inlined returns a loop with no call for each lane. Only the operations that kernels spend their
// time on have one.
func inlined(s signature) Func {
	switch s {
	case signature{ir.OpSelect, ir.I32, ir.Bool}, signature{ir.OpSelect, ir.F32, ir.Bool}:
		return choose[uint32]
	case signature{ir.OpSelect, ir.I64, ir.Bool}, signature{ir.OpSelect, ir.F64, ir.Bool}:
		return choose[uint64]
	case signature{ir.OpZExt, ir.I64, ir.I32}:
		return unary(func(x uint32) uint64 { return uint64(x) })
	case signature{ir.OpSExt, ir.I64, ir.I32}:
		return unary(func(x int32) int64 { return int64(x) })
	case signature{ir.OpNarrow, ir.I32, ir.I64}:
		return unary(func(x uint64) uint32 { return uint32(x) })
	case signature{ir.OpFAdd, ir.F32, ir.F32}:
		return binary(func(x, y float32) uint32 { return bits32(x + y) })
	case signature{ir.OpFSub, ir.F32, ir.F32}:
		return binary(func(x, y float32) uint32 { return bits32(x - y) })
	case signature{ir.OpFMul, ir.F32, ir.F32}:
		return binary(func(x, y float32) uint32 { return bits32(x * y) })
	}
	switch s.arg {
	case ir.I32:
		return inlinedInteger[uint32, int32](s.op)
	case ir.I64:
		return inlinedInteger[uint64, int64](s.op)
	}
	return nil
}

func inlinedInteger[U word, S int32 | int64](op ir.Op) Func {
	switch op {
	case ir.OpAdd:
		return binary(func(x, y U) U { return x + y })
	case ir.OpSub:
		return binary(func(x, y U) U { return x - y })
	case ir.OpMul:
		return binary(func(x, y U) U { return x * y })
	case ir.OpAnd:
		return binary(func(x, y U) U { return x & y })
	case ir.OpOr:
		return binary(func(x, y U) U { return x | y })
	case ir.OpXor:
		return binary(func(x, y U) U { return x ^ y })
	case ir.OpShl:
		return binary(func(x, y U) U { return x << (y % U(8*unsafe.Sizeof(y))) })
	case ir.OpShrU:
		return binary(func(x, y U) U { return x >> (y % U(8*unsafe.Sizeof(y))) })
	case ir.OpShrS:
		return binary(func(x, y U) S { return S(x) >> (y % U(8*unsafe.Sizeof(y))) })
	case ir.OpEq:
		return compare(func(x, y U) bool { return x == y })
	case ir.OpNe:
		return compare(func(x, y U) bool { return x != y })
	case ir.OpLtS:
		return compare(func(x, y S) bool { return x < y })
	case ir.OpLtU:
		return compare(func(x, y U) bool { return x < y })
	}
	return nil
}

func bits32(x float32) uint32 {
	if x != x {
		return ir.NaN32
	}
	return math.Float32bits(x)
}

func at[T element](p unsafe.Pointer, i int) *T {
	var zero T
	return (*T)(unsafe.Add(p, i*int(unsafe.Sizeof(zero))))
}

// last is the highest lane. Loops run down from it, so that a shared operand at dst is the last
// thing that they overwrite.
func (s Shape) last() int { return int(uint8(s)) - 1 }

// index is what to And a lane with to get its element of an operand.
func (s Shape) index(varying Shape) int {
	if s&varying != 0 {
		return -1
	}
	return 0
}

func unary[R, T element](f func(T) R) Func {
	return func(dst, a, _, _ unsafe.Pointer, s Shape) {
		ia := s.index(VaryingA)
		for i := s.last(); i >= 0; i-- {
			*at[R](dst, i) = f(*at[T](a, i&ia))
		}
	}
}

func binary[R, T element](f func(x, y T) R) Func {
	return func(dst, a, b, _ unsafe.Pointer, s Shape) {
		ia, ib := s.index(VaryingA), s.index(VaryingB)
		for i := s.last(); i >= 0; i-- {
			*at[R](dst, i) = f(*at[T](a, i&ia), *at[T](b, i&ib))
		}
	}
}

func compare[T element](holds func(x, y T) bool) Func {
	return func(dst, a, b, _ unsafe.Pointer, s Shape) {
		ia, ib := s.index(VaryingA), s.index(VaryingB)
		var mask uint64
		for i := s.last(); i >= 0; i-- {
			mask <<= 1
			if holds(*at[T](a, i&ia), *at[T](b, i&ib)) {
				mask |= 1
			}
		}
		*(*uint64)(dst) = mask
	}
}

func choose[T word](dst, a, b, c unsafe.Pointer, s Shape) {
	mask, ib, ic := *(*uint64)(a), s.index(VaryingB), s.index(VaryingC)
	for i := s.last(); i >= 0; i-- {
		taken := -T(mask >> (i & 63) & 1)
		*at[T](dst, i) = *at[T](b, i&ib)&taken | *at[T](c, i&ic)&^taken
	}
}

// evaluate calls the scalar function for each lane.
func evaluate[R, T word](f func(a, b, c uint64) uint64, operands int) Func {
	return func(dst, a, b, c unsafe.Pointer, s Shape) {
		ia, ib, ic := s.index(VaryingA), s.index(VaryingB), s.index(VaryingC)
		if operands < 3 {
			c, ic = a, 0
		}
		if operands < 2 {
			b, ib = a, 0
		}
		for i := s.last(); i >= 0; i-- {
			*at[R](dst, i) = R(f(uint64(*at[T](a, i&ia)), uint64(*at[T](b, i&ib)), uint64(*at[T](c, i&ic))))
		}
	}
}

func differ[T word](v, deltas unsafe.Pointer, first T, n int) uint64 {
	var mask uint64
	for i := n - 1; i >= 0; i-- {
		mask <<= 1
		if *at[T](v, i) != first+*at[T](deltas, i) {
			mask |= 1
		}
	}
	return mask
}

func gather[T word](dst, base unsafe.Pointer, offsets *[64]int32, n int) {
	for i, offset := range offsets[:n] {
		*at[T](dst, i) = *(*T)(unsafe.Add(base, offset))
	}
}
