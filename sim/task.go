package sim

import akita "github.com/sarchlab/akita/v3/sim"

// Where a domain calls its Akita hooks, with a Task as the item. They stand in for those of
// Akita's tracing package, which would link two database drivers and cgo into every program.
var (
	HookPosTaskStart = &akita.HookPos{Name: "TaskStart"}
	HookPosTaskEnd   = &akita.HookPos{Name: "TaskEnd"}
)

// A Task is a stretch of work that a tracer may want to show.
type Task struct {
	Kind string // "launch", or "group" for a GroupHook
	ID   int    // of the launch
	What string // its name
	// A work-group has an index in its launch, and runs on a compute unit.
	Group int64
	Unit  int
}

// A GroupHook is a hook that is told of work-groups as well as launches. There can be millions,
// so other hooks are spared them.
type GroupHook interface {
	akita.Hook
	WantsGroups()
}

// StartTask tells the domain's hooks that a task starts now.
func (d *Domain) StartTask(t Task) { d.announce(HookPosTaskStart, t) }

// EndTask tells the domain's hooks that a task ends now.
func (d *Domain) EndTask(t Task) { d.announce(HookPosTaskEnd, t) }

func (d *Domain) announce(pos *akita.HookPos, t Task) {
	for _, hook := range d.Hooks() {
		if _, wants := hook.(GroupHook); wants || t.Kind != "group" {
			hook.Func(akita.HookCtx{Domain: d, Pos: pos, Item: t})
		}
	}
}
