package workloads

import (
	"cmp"
	"slices"

	"clsim/internal/formula"
	"clsim/internal/nearest"
	"clsim/internal/yamlfile"
)

const (
	maxIterations = 1_000_000_000 // of one loop
	maxNesting    = 16
)

// A Step is an entry under launches. One of its fields is set.
type Step struct {
	Launch *int      `json:"launch,omitempty"` // an index into the workload's Launches
	Write  *Transfer `json:"write,omitempty"`
	Read   *Transfer `json:"read,omitempty"`
	Loop   *Loop     `json:"loop,omitempty"`

	varying *yamlfile.Node // its entry, if it uses a loop's index and is read again each time
}

// A Transfer is a copy between the host and Count elements of a buffer, from Offset on.
type Transfer struct {
	Buffer   string  `json:"buffer"`
	Offset   int     `json:"offset,omitempty"`
	Count    int     `json:"count"`
	Contents *Buffer `json:"contents,omitempty"` // of a write
	Name     string  `json:"name,omitempty"`
	Queue    string  `json:"queue,omitempty"` // without one, the host waits for it
	Device   string  `json:"device,omitempty"`

	after []string
	at    *yamlfile.Node
}

// A Loop runs its steps Repeat times, or until the first element of the buffer While is 0 after them.
type Loop struct {
	Steps  []Step      `json:"steps"` // as in the first iteration in which each runs
	Repeat int         `json:"repeat,omitempty"`
	While  string      `json:"while,omitempty"`
	Index  string      `json:"index,omitempty"`
	Swap   [][2]string `json:"swap,omitempty"`

	at *yamlfile.Node
}

// A counter is the index of a loop that is being read.
type counter struct {
	name string
	last int
}

// kindOf is write, read or loop, or else empty for a launch.
func kindOf(n *yamlfile.Node) string {
	for _, child := range n.Children {
		if key := yamlfile.Fold(child.Key); slices.Contains([]string{"write", "read", "loop"}, key) {
			return key
		}
	}
	return ""
}

func (r *reader) launches(section *yamlfile.Node) {
	r.latest = map[string]int{}
	w := r.w
	w.steps, w.scope, w.dir = r.steps(section), r.scope, r.dir
	if slices.ContainsFunc(w.steps, func(s Step) bool { return s.Launch == nil }) {
		w.Steps = w.steps
	}
	if len(w.Launches) == 0 && len(w.Steps) == 0 {
		r.fail(section, "there is no launch to run; list one, or check when and repeat")
	}
}

func (r *reader) steps(list *yamlfile.Node) (steps []Step) {
	for _, n := range r.list(list) {
		varies := slices.ContainsFunc(r.counters, func(c counter) bool { return mentions(n, c.name) })
		outer := r.scope
		if varies {
			r.findIteration(n)
		}
		step, runs := r.step(n)
		if r.scope, r.forced = outer, false; varies {
			step.varying = n
		}
		if runs {
			steps = append(steps, step)
		}
	}
	return steps
}

// mentions reports whether a step, apart from those inside it, may use the name.
func mentions(n *yamlfile.Node, name string) bool {
	return slices.Contains(word.FindAllString(n.Text, -1), name) || slices.ContainsFunc(n.Children, func(child *yamlfile.Node) bool {
		return yamlfile.Fold(child.Key) != "loop" && mentions(child, name)
	})
}

// findIteration sets the loops' indices to where a step runs, so that it can be checked and its pipes
// made before the run. If it runs in none of the few that are tried, it is read as if it ran in the last.
func (r *reader) findIteration(n *yamlfile.Node) {
	keys, _ := n.Folded() // reading the step reports any error
	for _, iteration := range []int{0, 1, 2, maxIterations} {
		for _, c := range r.counters {
			r.scope = r.scope.With(c.name, min(iteration, c.last))
		}
		if _, runs := r.times(keys); runs {
			return
		}
	}
	r.forced = true
}

// times reads when and repeat.
func (r *reader) times(keys fields) (repeat int, runs bool) {
	forced := r.forced
	if r.forced = false; !r.condition(keys["when"], true) && !forced {
		return 0, false
	}
	if keys["repeat"] == nil {
		return 1, true
	}
	repeat = r.integer(keys["repeat"], 0)
	return repeat, repeat > 0 || forced
}

func (r *reader) step(n *yamlfile.Node) (s Step, runs bool) {
	switch kindOf(n) {
	case "write":
		s.Write = r.transfer(n, "write", "init", "max", "seed", "values", "file")
		return s, s.Write != nil
	case "read":
		s.Read = r.transfer(n, "read")
		return s, s.Read != nil
	case "loop":
		s.Loop = r.loop(n)
		return s, s.Loop != nil
	}
	l, runs := r.launch(n)
	if r.declare(l.Name); !runs {
		return s, false
	}
	if r.total += min(l.Repeat, maxLaunches+1); r.total > maxLaunches {
		r.fail(cmp.Or(l.keys["repeat"], n), "with repeats, there are more than the limit of %d launches; a loop has no such limit", maxLaunches)
	}
	r.latest[l.Name], s.Launch = len(r.w.Launches), new(len(r.w.Launches))
	r.w.Launches = append(r.w.Launches, l)
	return s, true
}

// declare lets later steps wait for a name.
func (r *reader) declare(name string) {
	if _, seen := r.latest[name]; !seen && name != "" {
		r.names, r.latest[name] = append(r.names, name), skipped
	}
}

func (r *reader) transfer(n *yamlfile.Node, kind string, contents ...string) *Transfer {
	keys := r.fields(n, append([]string{kind, "offset", "count", "name", "queue", "device", "after", "when"}, contents...)...)
	t := &Transfer{Name: r.text(keys["name"]), at: n}
	defer r.declare(t.Name)
	if _, runs := r.times(keys); !runs {
		return nil
	}
	t.Buffer, t.Queue, t.Device = r.text(keys[kind]), r.text(keys["queue"]), yamlfile.Fold(r.text(keys["device"]))
	t.after, _ = r.after(keys["after"])
	b := r.knownBuffer(keys[kind], t.Buffer)
	if t.Offset = r.integer(keys["offset"], 0); r.err != nil {
		return nil
	}
	if t.Count = cmp.Or(r.integer(keys["count"], 1), b.Count-t.Offset); t.Count < 1 || t.Count > b.Count-t.Offset {
		r.fail(cmp.Or(keys["count"], keys["offset"]), "this goes past the %d elements of buffer %s", b.Count, b.Name)
	}
	if contents != nil {
		t.Contents = &Buffer{Name: b.Name, Type: b.Type, Count: t.Count, element: b.element, lanes: b.lanes, at: n}
		t.Contents.Contents = r.contents(keys, b.element)
		r.checkGiven(t.Contents, keys)
		r.bufferInit(t.Contents, keys)
	}
	return t
}

// loopHead reads all of a loop but its steps.
func (r *reader) loopHead(n *yamlfile.Node) (*Loop, fields) {
	keys := r.fields(n, "loop", "repeat", "while", "index", "swap", "when")
	if r.exclusive(keys, "repeat", "while"); cmp.Or(keys["repeat"], keys["while"]) == nil {
		r.fail(n, "a loop needs repeat: N or while: BUFFER")
	}
	repeat, runs := r.times(keys)
	if !runs || r.err != nil {
		return nil, keys
	}
	l := &Loop{While: r.text(keys["while"]), Index: r.text(keys["index"]), Swap: r.swaps(keys["swap"]), at: n}
	if r.knownBuffer(keys["while"], l.While); keys["while"] == nil {
		l.Repeat = repeat
	}
	if repeat > maxIterations {
		r.fail(keys["repeat"], "%d is more than the limit of %d iterations", repeat, maxIterations)
	}
	return l, keys
}

func (r *reader) loop(n *yamlfile.Node) *Loop {
	l, keys := r.loopHead(n)
	body := r.list(keys["loop"])
	for _, step := range body { // in a loop, a step may wait for a later one's previous iteration
		if own, _ := step.Folded(); r.err == nil && cmp.Or(own["name"], own["kernel"]) != nil {
			r.declare(cmp.Or(own["name"], own["kernel"]).Text)
		}
	}
	if l == nil {
		return nil
	}
	if len(body) == 0 {
		r.fail(keys["loop"], "the loop has no steps; list them here")
	}
	if r.nesting++; r.nesting > maxNesting {
		r.fail(n, "loops are nested more than the limit of %d deep", maxNesting)
	}
	scope, counters := r.scope, r.counters
	if at := keys["index"]; at != nil {
		r.place(at, formula.CheckName(l.Index))
		if slices.Contains(slices.Concat(scope.Names, r.w.bufferNames(), r.w.pipeNames()), l.Index) {
			r.fail(at, "a param, buffer, pipe or outer index is already named %s; rename one", l.Index)
		}
		r.scope, r.counters = scope.With(l.Index, 0), append(slices.Clip(counters), counter{l.Index, max(cmp.Or(l.Repeat, 3)-1, 0)})
	}
	l.Steps = r.steps(keys["loop"])
	r.scope, r.counters = scope, counters
	r.nesting--
	return l
}

// swaps reads a pair of buffers, or a list of pairs.
func (r *reader) swaps(n *yamlfile.Node) (pairs [][2]string) {
	items := r.list(n)
	if len(items) > 0 && items[0].Kind != yamlfile.List {
		items = []*yamlfile.Node{n}
	}
	for _, item := range items {
		names := r.list(item)
		if len(names) != 2 {
			r.fail(item, "swap takes two buffers, as in [current, next], or a list of such pairs")
			return nil
		}
		a, b := r.knownBuffer(names[0], r.text(names[0])), r.knownBuffer(names[1], r.text(names[1]))
		switch {
		case r.err != nil:
			return nil
		case a == b:
			r.fail(item, "swapping %s with itself does nothing; name another buffer", a.Name)
		case a.Type != b.Type || a.Count != b.Count:
			r.fail(item, "%s has %d of %s and %s has %d of %s; swapped buffers must be alike", a.Name, a.Count, a.Type, b.Name, b.Count, b.Type)
		}
		pairs = append(pairs, [2]string{a.Name, b.Name})
	}
	return pairs
}

// after looks only backwards, so steps cannot wait for each other in a cycle.
func (r *reader) after(list *yamlfile.Node) (names []string, launches []int) {
	for _, n := range r.list(list) {
		name := r.text(n)
		computed := slices.ContainsFunc(r.counters, func(c counter) bool { return mentions(n, c.name) && name != n.Text })
		switch i, known := r.latest[name]; {
		case !r.ok(n) || r.playing:
		case !known && !computed:
			r.fail(n, "no earlier launch is named %q (waiting for itself or a later one could form a cycle); %s", name, nearest.Hint(name, r.names))
		case known && i != skipped:
			launches = append(launches, i)
		}
		names = append(names, name)
	}
	return names, launches
}
