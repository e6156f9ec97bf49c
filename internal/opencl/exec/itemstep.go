package exec

import (
	"math"

	"clsim/internal/opencl/ir"
)

// A Reg is an index into a work-item's frame. Register 0 holds zero.
type Reg = int32

// A Step is a decoded pure operation on one work-item's frame.
type Step struct {
	op           stepOp
	dst, a, b, c Reg
	apply        scalarFunc
	value        *ir.Value
}

// The commonest operations skip the call through apply.
type stepOp uint8

const (
	stepApply stepOp = iota
	stepCopy
	stepAdd32
	stepAdd64
	stepMul32
	stepAnd
	stepOr
	stepXor
	stepEq
	stepNe
	stepLtU
	stepLtS32
	stepSelect
	stepNarrow
	stepFAdd32
	stepFMul32
	stepAddress
	stepSignedAddress
	stepItem
	stepSpace
)

// CopyStep copies a register.
func CopyStep(dst, src Reg) Step { return Step{op: stepCopy, dst: dst, a: src} }

// NewStep decodes v, whose arguments are in args.
func NewStep(v *ir.Value, dst Reg, args []Reg) (s Step, err error) {
	var all [3]Reg
	copy(all[:], args)
	s = Step{op: stepOpOf(v), dst: dst, a: all[0], b: all[1], c: all[2], value: v}
	if s.op == stepApply {
		s.apply, err = arithmetic(v)
	}
	return s, err
}

func stepOpOf(v *ir.Value) stepOp {
	type typed struct {
		op  ir.Op
		arg ir.Type
	}
	switch {
	case v.Op == ir.OpItem:
		return stepItem
	case v.Op == ir.OpAddress && v.Signed && len(v.Args) == 2 && v.Args[1].Type == ir.I32:
		return stepSignedAddress
	}
	switch (typed{v.Op, v.Args[0].Type}) {
	case typed{ir.OpAdd, ir.I32}:
		return stepAdd32
	case typed{ir.OpAdd, ir.I64}:
		return stepAdd64
	case typed{ir.OpMul, ir.I32}:
		return stepMul32
	case typed{ir.OpLtS, ir.I32}:
		return stepLtS32
	case typed{ir.OpFAdd, ir.F32}:
		return stepFAdd32
	case typed{ir.OpFMul, ir.F32}:
		return stepFMul32
	}
	return map[ir.Op]stepOp{
		ir.OpAnd: stepAnd, ir.OpOr: stepOr, ir.OpXor: stepXor, ir.OpEq: stepEq, ir.OpNe: stepNe, ir.OpLtU: stepLtU,
		ir.OpSelect: stepSelect, ir.OpNarrow: stepNarrow, ir.OpZExt: stepCopy, ir.OpBitcast: stepCopy,
		ir.OpAddress: stepAddress, ir.OpSpace: stepSpace,
	}[v.Op]
}

// Run runs steps on a frame.
func (it *Item) Run(code []Step, f []uint64) {
	for i := range code {
		s := &code[i]
		x, b := f[s.a], f[s.b]
		switch s.op {
		case stepApply:
			x = s.apply(x, b, f[s.c])
		case stepAdd32:
			x = uint64(uint32(x + b))
		case stepAdd64:
			x += b
		case stepMul32:
			x = uint64(uint32(x * b))
		case stepAnd:
			x &= b
		case stepOr:
			x |= b
		case stepXor:
			x ^= b
		case stepEq:
			x = allOnesIf(x == b)
		case stepNe:
			x = allOnesIf(x != b)
		case stepLtU:
			x = allOnesIf(x < b)
		case stepLtS32:
			x = allOnesIf(int32(x) < int32(b))
		case stepSelect:
			x = b&x | f[s.c]&^x
		case stepNarrow:
			x = uint64(uint32(x))
		case stepFAdd32:
			x = floatBits(asFloat(x) + asFloat(b))
		case stepFMul32:
			x = floatBits(asFloat(x) * asFloat(b))
		case stepAddress:
			x += uint64(int64(b)*s.value.Scale + s.value.Imm)
		case stepSignedAddress:
			x += uint64(int64(int32(b))*s.value.Scale + s.value.Imm)
		case stepItem:
			x = uint64(it.query(s.value))
		case stepSpace:
			o, _ := it.launch.find(Pointer(x))
			x = uint64(o.space)
		}
		f[s.dst] = x
	}
}

func allOnesIf(holds bool) uint64 {
	if holds {
		return math.MaxUint64
	}
	return 0
}

func asFloat(x uint64) float32 { return math.Float32frombits(uint32(x)) }

func floatBits(x float32) uint64 {
	if x != x {
		return ir.NaN32
	}
	return uint64(math.Float32bits(x))
}
