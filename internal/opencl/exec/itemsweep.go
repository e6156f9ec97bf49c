package exec

import (
	"math"
	"unsafe"

	"clsim/internal/opencl/ir"
	"clsim/internal/opencl/lanes"
)

// CarryStep copies a register of the iteration before. Only a Sweep can do that.
func CarryStep(dst, src Reg) Step { return Step{op: stepCarry, dst: offsetOf(dst), a: offsetOf(src)} }

// A Sweep is steps that are done for some rows of a Table before any other step is.
type Sweep struct {
	steps []Step
	// One of these does a single step, unless it must go row by row.
	columns columnLoop
	lanes   lanes.Func
	perCell int // lanes
}

// NewSweep takes one step, or a recurrence: steps that need their own results of the iteration before.
func NewSweep(steps []Step, recurrent bool) Sweep {
	s, step := Sweep{steps: steps}, &steps[0]
	if s.columns = columnLoops[step.op]; recurrent || step.op == stepItem || step.op == stepSpace {
		s.columns = nil
	} else if s.columns == nil {
		if s.lanes, s.perCell = laneLoop(step.rest.value); s.lanes == nil {
			s.columns = applyColumn
		}
	}
	return s
}

// laneLoop finds a loop that keeps the width of its operands. A 32-bit one takes each cell as two
// lanes, so it must make zero of zeros.
func laneLoop(v *ir.Value) (loop lanes.Func, perCell int) {
	result, arg := v.Type, v.Args[0].Type
	apply := ir.Eval(v.Op, result, arg)
	switch width := laneBytes(result); {
	case apply == nil || width != laneBytes(arg):
	case width == 8:
		return lanes.For(v.Op, result, arg), 1
	case width == 4 && apply(0, 0, 0) == 0:
		return lanes.For(v.Op, result, arg), 2
	case width == 0:
		return lanes.For(v.Op, ir.I64, ir.I64), 1
	}
	return nil, 0
}

// laneRows is the most that one call of a lane loop takes.
const laneRows = 120

// Sweep does s for some rows, which start after the first of the table.
func (it *Item) Sweep(s *Sweep, t *Table, rows Rows) {
	step, n := &s.steps[0], rows.To-rows.From
	first, stride := unsafe.Pointer(&t.Column(0, Rows{rows.From, rows.To + 8})[0]), uint32(t.stride)
	at := func(offset uint32, row int) *uint64 { return (*uint64)(unsafe.Add(first, int(offset*stride)+8*row)) }
	switch {
	case s.lanes != nil:
		for row := 0; row < n; row += laneRows {
			shape := lanes.Shape((min(n-row, laneRows)*s.perCell+7)&^7) | lanes.VaryingA | lanes.VaryingB | lanes.VaryingC
			s.lanes(unsafe.Pointer(at(step.dst, row)), unsafe.Pointer(at(step.a, row)), unsafe.Pointer(at(step.b, row)),
				unsafe.Pointer(at(step.c, row)), shape)
		}
	case s.columns != nil:
		column := func(offset uint32, row int) []uint64 { return unsafe.Slice(at(offset, row), n) }
		back := 0
		if step.op == stepCarry {
			back = -1
		}
		s.columns(column(step.dst, 0), column(step.a, back), column(step.b, 0), column(step.c, 0), step.rest)
	case !t.accumulate(s.steps, rows):
		it.runRows(s.steps, t, rows)
	}
}

// runRows runs steps on one row after another. A row is a frame whose registers lie far apart.
func (it *Item) runRows(steps []Step, t *Table, rows Rows) {
	t.steps = t.steps[:0]
	for _, s := range steps {
		stride := uint32(t.stride)
		if s.dst, s.a, s.b, s.c = s.dst*stride, s.a*stride, s.b*stride, s.c*stride; s.op == stepCarry {
			s.op, s.a = stepCopy, s.a-offsetOf(1)
		}
		t.steps = append(t.steps, s)
	}
	for row := rows.From; row < rows.To; row++ {
		it.Run(t.steps, t.cells[row:])
	}
}

// accumulate does a recurrence if it is a counter or an integer sum, which nearly every loop has.
func (t *Table) accumulate(steps []Step, rows Rows) bool {
	if len(steps) != 2 || steps[1].op != stepAdd32 && steps[1].op != stepAdd64 || steps[1].a == steps[1].b {
		return false
	}
	carry, add, mask := &steps[0], &steps[1], uint64(math.MaxUint64)
	if add.op == stepAdd32 {
		mask = math.MaxUint32
	}
	column := func(offset uint32) []uint64 { return t.Column(registerAt(offset), rows) }
	sumColumn(column(add.dst), column(add.a^add.b^carry.dst), *t.Cell(registerAt(add.dst), rows.From-1), mask)
	copy(column(carry.dst), t.Column(registerAt(add.dst), Rows{rows.From - 1, rows.To}))
	return true
}

//go:noinline
func sumColumn(sums, terms []uint64, sum, mask uint64) {
	for i, term := range terms[:len(sums)] {
		sum += term
		sums[i] = sum & mask
	}
}

// A columnLoop does a step for columns of one length.
type columnLoop func(dst, a, b, c []uint64, rest *stepRest)

// columnLoops are for the common steps that have no lane loop.
var columnLoops = map[stepOp]columnLoop{
	stepCarry: copyColumn,
	stepCopy:  copyColumn,
	stepEq: func(dst, a, b, _ []uint64, _ *stepRest) {
		pairwise(dst, a, b, func(x, y uint64) uint64 { return allOnesIf(x == y) })
	},
	stepNe: func(dst, a, b, _ []uint64, _ *stepRest) {
		pairwise(dst, a, b, func(x, y uint64) uint64 { return allOnesIf(x != y) })
	},
	stepLtU: func(dst, a, b, _ []uint64, _ *stepRest) {
		pairwise(dst, a, b, func(x, y uint64) uint64 { return allOnesIf(x < y) })
	},
	stepLtS32: func(dst, a, b, _ []uint64, _ *stepRest) {
		pairwise(dst, a, b, func(x, y uint64) uint64 { return allOnesIf(int32(x) < int32(y)) })
	},
	stepNarrow: func(dst, a, b, _ []uint64, _ *stepRest) {
		pairwise(dst, a, b, func(x, _ uint64) uint64 { return uint64(uint32(x)) })
	},
	stepSExt: func(dst, a, b, _ []uint64, _ *stepRest) {
		pairwise(dst, a, b, func(x, _ uint64) uint64 { return uint64(int32(x)) })
	},
	stepAddress: func(dst, a, b, _ []uint64, rest *stepRest) {
		scale, offset := uint64(rest.scale), uint64(rest.offset)
		pairwise(dst, a, b, func(x, y uint64) uint64 { return x + y*scale + offset })
	},
	stepSignedAddress: func(dst, a, b, _ []uint64, rest *stepRest) {
		scale, offset := uint64(rest.scale), uint64(rest.offset)
		pairwise(dst, a, b, func(x, y uint64) uint64 { return x + uint64(int32(y))*scale + offset })
	},
	stepSelect: func(dst, a, b, c []uint64, _ *stepRest) {
		a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
		for i := range dst {
			dst[i] = b[i]&a[i] | c[i]&^a[i]
		}
	},
}

// pairwise is inlined, and f with it.
func pairwise(dst, a, b []uint64, f func(x, y uint64) uint64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = f(a[i], b[i])
	}
}

func copyColumn(dst, a, _, _ []uint64, _ *stepRest) { copy(dst, a) }

func applyColumn(dst, a, b, c []uint64, rest *stepRest) {
	a, b, c = a[:len(dst)], b[:len(dst)], c[:len(dst)]
	for i := range dst {
		dst[i] = rest.apply(a[i], b[i], c[i])
	}
}
