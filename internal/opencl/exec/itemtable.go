package exec

import (
	"math"
	"unsafe"

	"clsim/internal/opencl/ir"
	"clsim/internal/opencl/lanes"
)

// A Table is the frames of consecutive iterations of a loop: a row for each, and a column for each
// register. So an operation can be done for many iterations at once.
type Table struct {
	cells  []uint64
	stride int
	steps  []Step
}

// laneRows is how many rows a lane loop takes at once. It may run that far beyond those asked for.
const laneRows = 32

// NewTable returns a table of zeros.
func NewTable(registers, rows int) *Table {
	stride := (rows+laneRows)&^7 | 8 + 16 // an odd number of the host's cache lines, to use all its sets
	return &Table{cells: make([]uint64, registers*stride), stride: stride}
}

// Rows are those of a Table from From up to To.
type Rows struct{ From, To int }

// Cell is a register of one iteration.
func (t *Table) Cell(r Reg, row int) *uint64 { return &t.cells[int(r)*t.stride+row] }

// Column is a register of some iterations.
func (t *Table) Column(r Reg, rows Rows) []uint64 {
	return t.cells[int(r)*t.stride:][rows.From:rows.To]
}

// Put copies some registers of a frame to a row.
func (t *Table) Put(row int, frame []uint64, regs []Reg) {
	cells, stride := t.cells[row:], t.stride
	for _, r := range regs {
		cells[int(r)*stride] = frame[r]
	}
}

// Take copies some registers of a row to a frame.
func (t *Table) Take(row int, frame []uint64, regs []Reg) {
	cells, stride := t.cells[row:], t.stride
	for _, r := range regs {
		frame[r] = cells[int(r)*stride]
	}
}

// Fill gives a register that no iteration changes its value.
func (t *Table) Fill(r Reg, x uint64) {
	if column := t.Column(r, Rows{0, t.stride}); column[0] != x {
		for i := range column {
			column[i] = x
		}
	}
}

// Registers yields each register of some moves: where it goes to, and where it comes from.
func Registers(moves []Move) func(yield func(to, from Reg) bool) {
	return func(yield func(to, from Reg) bool) {
		for _, m := range moves {
			for at := uint32(0); at < m.bytes; at += offsetOf(1) {
				if !yield(registerAt(m.to+at), registerAt(m.from+at)) {
					return
				}
			}
		}
	}
}

func registerAt(offset uint32) Reg { return Reg(offset / offsetOf(1)) }

// CarryStep copies a register of the iteration before. Only a Sweep can do that.
func CarryStep(dst, src Reg) Step { return Step{op: stepCarry, dst: offsetOf(dst), a: offsetOf(src)} }

// A Sweep is steps that are done for some rows of a Table before any other step is.
type Sweep struct {
	steps     []Step
	recurrent bool
	loop      lanes.Func
	shape     lanes.Shape
}

// NewSweep takes one step, or a recurrence: steps that need their own results of the iteration before.
func NewSweep(steps []Step, recurrent bool) Sweep {
	s := Sweep{steps: steps, recurrent: recurrent}
	if rest := steps[0].rest; !recurrent && rest != nil && steps[0].op != stepCopy && len(rest.value.Args) > 0 {
		s.loop, s.shape = laneLoop(rest.value)
	}
	return s
}

// laneLoop finds a loop that keeps the width of its operands. A 32-bit one takes each cell as two
// lanes, so it must make zero of zeros.
func laneLoop(v *ir.Value) (lanes.Func, lanes.Shape) {
	const varying = lanes.VaryingA | lanes.VaryingB | lanes.VaryingC
	result, arg := v.Type, v.Args[0].Type
	apply := ir.Eval(v.Op, result, arg)
	switch width := laneBytes(result); {
	case apply == nil || v.Op == ir.OpSelect || width != laneBytes(arg):
	case width == 8:
		return lanes.For(v.Op, result, arg), varying | laneRows
	case width == 4 && apply(0, 0, 0) == 0:
		return lanes.For(v.Op, result, arg), varying | 2*laneRows
	case width == 0:
		return lanes.For(v.Op, ir.I64, ir.I64), varying | laneRows
	}
	return nil, 0
}

// Sweep does s for some rows, which start after the first of the table.
func (it *Item) Sweep(s *Sweep, t *Table, rows Rows) {
	step := &s.steps[0]
	if s.recurrent {
		if !t.accumulate(s.steps, rows) {
			it.runRows(s.steps, t, rows)
		}
		return
	}
	column := func(offset uint32) []uint64 { return t.Column(registerAt(offset), rows) }
	dst := column(step.dst)
	a, b, c := column(step.a)[:len(dst)], column(step.b)[:len(dst)], column(step.c)[:len(dst)]
	if s.loop != nil {
		for i := 0; i < len(dst); i += laneRows {
			s.loop(unsafe.Pointer(&dst[i]), unsafe.Pointer(&a[i]), unsafe.Pointer(&b[i]), unsafe.Pointer(&c[i]), s.shape)
		}
		return
	}
	switch step.op {
	case stepCarry:
		copy(dst, t.Column(registerAt(step.a), Rows{rows.From - 1, rows.To}))
	case stepCopy:
		copy(dst, a)
	case stepEq:
		for i := range dst {
			dst[i] = allOnesIf(a[i] == b[i])
		}
	case stepNe:
		for i := range dst {
			dst[i] = allOnesIf(a[i] != b[i])
		}
	case stepLtU:
		for i := range dst {
			dst[i] = allOnesIf(a[i] < b[i])
		}
	case stepSelect:
		for i := range dst {
			dst[i] = b[i]&a[i] | c[i]&^a[i]
		}
	case stepNarrow:
		for i := range dst {
			dst[i] = uint64(uint32(a[i]))
		}
	case stepSExt:
		for i := range dst {
			dst[i] = uint64(int32(a[i]))
		}
	case stepAddress:
		scale, offset := uint64(step.rest.scale), uint64(step.rest.offset)
		for i := range dst {
			dst[i] = a[i] + b[i]*scale + offset
		}
	case stepSignedAddress:
		scale, offset := uint64(step.rest.scale), uint64(step.rest.offset)
		for i := range dst {
			dst[i] = a[i] + uint64(int32(b[i]))*scale + offset
		}
	case stepItem, stepSpace:
		it.runRows(s.steps, t, rows)
	default:
		apply := step.rest.apply
		for i := range dst {
			dst[i] = apply(a[i], b[i], c[i])
		}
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
	if len(steps) != 2 {
		return false
	}
	carry, add := &steps[0], &steps[1]
	mask, term := uint64(math.MaxUint64), add.a^add.b^carry.dst
	if add.op == stepAdd32 {
		mask = math.MaxUint32
	} else if add.op != stepAdd64 {
		return false
	}
	if term == carry.dst {
		return false
	}
	before := t.Column(registerAt(carry.dst), rows)
	after, terms := t.Column(registerAt(add.dst), rows)[:len(before)], t.Column(registerAt(term), rows)[:len(before)]
	sum := *t.Cell(registerAt(add.dst), rows.From-1)
	for i := range before {
		before[i] = sum
		sum = (sum + terms[i]) & mask
		after[i] = sum
	}
	return true
}
