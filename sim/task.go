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
	Kind string // such as "launch"
	ID   int    // unique within the kind
	What string
}

// StartTask tells the domain's hooks that a task starts now.
func (d *Domain) StartTask(t Task) { d.announce(HookPosTaskStart, t) }

// EndTask tells the domain's hooks that a task ends now.
func (d *Domain) EndTask(t Task) { d.announce(HookPosTaskEnd, t) }

func (d *Domain) announce(pos *akita.HookPos, t Task) {
	if d.NumHooks() > 0 {
		d.InvokeHook(akita.HookCtx{Domain: d, Pos: pos, Item: t})
	}
}
