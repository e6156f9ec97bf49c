package translate

import (
	"fmt"
	"slices"
	"strings"

	"clsim/internal/opencl/clang/dialect"
	"clsim/internal/opencl/ir"
	"clsim/internal/opencl/llvm"
)

const (
	maxChannels = 1 << 16
	maxDepth    = 1 << 30
	maxCopies   = 1 << 12
)

// A design is what a program for an FPGA declares beyond OpenCL C.
type design struct {
	facts    map[[2]string][]fact // by subject and kind
	channels []*ir.Channel
	arrays   map[string]*array
}

// A fact is one of the constants that the dialect package appends to a program.
type fact struct {
	numbers []int
	text    string
}

// An array is the channels of one name. Its Variable stands for their address until connect.
type array struct {
	ir.Variable
	first, count int // in design.channels
}

func readDesign(modules []*llvm.Module) (*design, error) {
	d := &design{facts: map[[2]string][]fact{}, arrays: map[string]*array{}}
	var names []string
	for _, m := range modules {
		for _, g := range m.Globals {
			rest, ok := strings.CutPrefix(g.Name, dialect.FactPrefix+"_")
			words := strings.SplitN(rest, "_", 3)
			if !ok || len(words) < 3 || g.Init == nil || g.Type.Len > maxChannels {
				continue
			}
			f := fact{numbers: make([]int, max(g.Type.Len, len(g.Init.Elems), 1)), text: strings.TrimSuffix(g.Init.Name, "\x00")}
			for i, element := range g.Init.Elems {
				n, _ := number(element)
				f.numbers[i] = int(n)
			}
			key := [2]string{words[2], words[1]}
			if d.facts[key] = append(d.facts[key], f); words[1] == dialect.Channel && len(d.facts[key]) == 1 {
				names = append(names, words[2])
			}
		}
	}
	for _, name := range names {
		if err := d.declare(name); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// about returns the numbers of a subject's first fact of a kind, or nil.
func (d *design) about(subject, kind string) []int { return d.first(subject, kind).numbers }

func (d *design) first(subject, kind string) fact {
	if all := d.facts[[2]string{subject, kind}]; all != nil {
		return all[0]
	}
	return fact{}
}

func (d *design) declare(name string) error {
	numbers := d.about(name, dialect.Channel)
	if len(numbers) < 3 {
		return errMalformed
	}
	c := ir.Channel{
		Array: name, Pos: ir.Pos{File: strings.TrimPrefix(d.first(name, dialect.File).text, "./"), Line: numbers[0]},
		TypeName: d.first(name, dialect.Packet).text, Size: numbers[1], Depth: numbers[2], IO: d.first(name, dialect.IO).text,
	}
	for _, again := range d.facts[[2]string{name, dialect.Channel}] {
		if !slices.Equal(again.numbers[1:], numbers[1:]) {
			return fmt.Errorf("%v: the channel %s is declared again with another type, depth or length", c.Pos, name)
		}
	}
	if c.Depth < 0 || c.Depth > maxDepth {
		return fmt.Errorf("%v: the channel %s has a depth of %d; it must be from 0 to %d", c.Pos, name, c.Depth, maxDepth)
	}
	elements, ok := grid(numbers[3:], maxChannels-len(d.channels))
	if !ok {
		return fmt.Errorf("%v: %s must have at least one channel, and a program at most %d", c.Pos, name, maxChannels)
	}
	d.arrays[name] = &array{ir.Variable{Name: name, Space: ir.Global}, len(d.channels), len(elements)}
	for _, indices := range elements {
		element := c
		element.Name = indexed(name, indices)
		d.channels = append(d.channels, &element)
	}
	return nil
}

// grid lists the indices of an array in row-major order, if it has from one to limit elements.
func grid(lengths []int, limit int) (all [][]int, ok bool) {
	all = [][]int{{}}
	for _, length := range lengths {
		if length < 1 || length > limit/len(all) {
			return nil, false
		}
		var longer [][]int
		for _, indices := range all {
			for i := range length {
				longer = append(longer, append(slices.Clip(indices), i))
			}
		}
		all = longer
	}
	return all, limit > 0
}

func indexed(name string, indices []int) string {
	for _, i := range indices {
		name += fmt.Sprintf("[%d]", i)
	}
	return name
}

// autorun translates each copy of a kernel.
func (d *design) autorun(s *symbol) (copies []*ir.Kernel, err error) {
	name, pos := s.function.Name, position(s.function.Meta["dbg"])
	if len(s.function.Params) > 0 {
		return nil, fmt.Errorf("%v: the autorun kernel %s has arguments, which nothing can give it; pass them through a channel", pos, name)
	}
	units, ok := grid(d.about(name, dialect.ComputeUnits), maxCopies)
	if !ok {
		return nil, fmt.Errorf("%v: num_compute_units must ask for 1 to %d copies of %s", pos, maxCopies, name)
	}
	for _, unit := range units {
		own := name
		if len(units) > 1 {
			own = indexed(name, unit)
		}
		k, err := d.kernel(s, own, unit)
		if err != nil {
			return nil, fmt.Errorf("%w (in the autorun kernel %s)", err, own)
		}
		copies = append(copies, k)
	}
	return copies, nil
}

func (t *translator) computeID(dimension *ir.Value) *ir.Value {
	if t.unit == nil {
		t.refuse("get_compute_id is for autorun kernels, and %s is not one", t.Kernel.Name)
	}
	id := t.Const(ir.I64, 0)
	for i, n := range t.unit {
		id = t.Op(ir.OpSelect, ir.I64, t.test(ir.OpEq, dimension, t.Const(ir.I32, uint64(i))), t.Const(ir.I64, uint64(n)), id)
	}
	return id
}

// applyAttributes gives the kernel and its pipes what the source says about them.
func (t *translator) applyAttributes(name string) {
	k, d := t.Kernel, t.design
	t.Pos = k.Pos
	k.SingleItem = slices.Equal(d.about(name, dialect.Dimensions), []int{0}) || t.unit != nil && k.RequiredGroup[0] == 0
	if counts := d.about(name, dialect.ComputeUnits); counts != nil && t.unit == nil {
		units, ok := grid(counts, maxCopies)
		if k.ComputeUnits = len(units); !ok {
			t.refuse("num_compute_units must ask for 1 to %d copies of %s", maxCopies, name)
		}
	}
	if lanes := d.about(name, dialect.SIMD); lanes != nil {
		if k.SIMD = lanes[0]; k.SIMD < 1 || k.SIMD > maxCopies || k.RequiredGroup[0]%k.SIMD != 0 {
			t.refuse("num_simd_work_items(%d) on %s must be from 1 to %d and divide the first value of reqd_work_group_size", k.SIMD, name, maxCopies)
		}
	}
	for _, f := range d.facts[[2]string{name, dialect.PipeDepth}] {
		p, depth := &k.Params[f.numbers[0]], f.numbers[1]
		if depth < 0 || depth > maxDepth {
			t.refuse("the pipe %s has a depth of %d; it must be from 0 to %d", p.Name, depth, maxDepth)
		}
		if p.Kind == ir.ReadPipe || p.Kind == ir.WritePipe {
			p.Depth = &depth
		}
	}
	for _, f := range d.facts[[2]string{name, dialect.Blocking}] {
		t.block(f.numbers[0], d.facts[[2]string{name, dialect.Blocking}])
	}
}

// block makes the reads and writes of an argument wait.
func (t *translator) block(param int, blocking []fact) {
	plain := func(i int) bool {
		return !slices.ContainsFunc(blocking, func(f fact) bool { return f.numbers[0] == i })
	}
	for _, call := range pipeCalls(t.Kernel) {
		pipes := pipesOf(call)
		if kind := ir.PipeCall(call.Imm); kind != ir.PipeRead && kind != ir.PipeWrite || !slices.Contains(pipes, param) {
			continue
		}
		if call.Blocking, t.Pos = true, call.Pos; slices.ContainsFunc(pipes, plain) {
			t.refuse("this call chooses between %s, which is blocking, and a pipe that is not", t.Kernel.Params[param].Name)
		}
	}
}

// checkEnds refuses a channel that two kernels read, or two write.
func checkEnds(kernels []*ir.Kernel) error {
	type end struct {
		channel *ir.Channel
		verb    string
	}
	owners := map[end]*ir.Kernel{}
	for _, k := range kernels {
		for _, use := range k.Channels {
			for i, used := range []bool{use.Reads, use.Writes} {
				e := end{use.Channel, []string{"read", "write"}[i]}
				if first := owners[e]; used && first != nil {
					return fmt.Errorf("%v: the kernels %s (%v) and %s (%v) both %s the channel %s, and only one may",
						e.channel.Pos, first.Name, first.Pos, k.Name, k.Pos, e.verb, e.channel.Name)
				}
				if used {
					owners[e] = k
				}
			}
		}
	}
	return nil
}
