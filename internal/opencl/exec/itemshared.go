package exec

import (
	"fmt"

	"clsim/internal/opencl/builtin"
	"clsim/internal/opencl/ir"
)

const (
	trapped    = "reaches code whose behaviour is undefined, which the compiler took to be unreachable"
	notAPipe   = "calls a pipe function on something that is not a pipe"
	noSuchItem = "broadcasts from local id %d, which no work-item of its group has"
)

func skipped(v *ir.Value) string {
	what, who := "barrier", "work-group"
	if v.Op != ir.OpBarrier {
		what = "call"
	}
	if v.Scope == ir.ScopeSubGroup {
		who = "sub-group"
	}
	return fmt.Sprintf("skips a %s that others of its %s wait at; all of them must reach it", what, who)
}

// groupAt gives the id and the size of the work-group of a linear index.
func (c *Call) groupAt(index int64) (id, size [3]int) {
	for dim := range size {
		if count := int64(c.groupsIn(dim)); count > 1 {
			id[dim], index = int(index%count), index/count
		}
		size[dim] = min(c.Local[dim], c.Global[dim]-id[dim]*c.Local[dim])
	}
	return id, size
}

// print writes printf's text and gives its status.
func (c *Call) print(text []byte) uint64 {
	if c.Output != nil {
		if _, err := c.Output.Write(text); err != nil {
			return uint64(^uint32(0))
		}
	}
	return 0
}

func (c *Call) isPipe(handle uint64) bool {
	params := c.Kernel.Params
	if handle < uint64(len(params)) {
		return params[handle].Kind >= ir.ReadPipe
	}
	return handle < uint64(len(params)+len(c.Kernel.Channels))
}

// arithmetic gives the meaning of a pure operation.
func arithmetic(v *ir.Value) (apply scalarFunc, err error) {
	if v.Op == ir.OpMath {
		apply = builtin.Math(v.Name, v.Type, argumentTypes(v))
	} else {
		apply = ir.Eval(v.Op, v.Type, v.Args[0].Type)
	}
	if apply == nil {
		err = fmt.Errorf("%v: clsim cannot run the operation %v %s on these types", v.Pos, v.Op, v.Name)
	}
	return apply, err
}

// repeats takes the next iteration's state, and reports whether it is the marked one.
func (m *mark) repeats(hash uint64, barriers int) bool {
	if m.span != 0 && m.hash == hash {
		return true
	}
	if m.age++; m.age > m.span {
		*m = mark{hash: hash, barriers: barriers, span: 2*m.span + 1}
	}
	return false
}

// ChooseLocal gives a call without a local size the largest divisors that fit in room.
func (c *Call) ChooseLocal(room int) {
	if c.Local[0] != 0 {
		return
	}
	for dim, size := range c.Global {
		for c.Local[dim] = room; size%c.Local[dim] != 0; {
			c.Local[dim]--
		}
		room /= c.Local[dim]
	}
}

// SameObject reports whether two pointers were made from one buffer.
func (p Pointer) SameObject(q Pointer) bool {
	a, _ := p.split()
	b, _ := q.split()
	return a == b
}
