package workloads

import (
	"cmp"
	"regexp"
	"slices"

	"clsim/internal/nearest"
	"clsim/internal/yamlfile"
	"clsim/mem"
)

const (
	defaultQueue = "default"
	maxLaunches  = 100_000 // with repeats
)

// skipped stands for the index of a launch that does not run.
const skipped = -1

func (r *reader) launches(section *yamlfile.Node) {
	var names []string // of the launches so far
	latest := map[string]int{}
	total := 0
	for _, n := range r.list(section) {
		l, runs := r.launch(n)
		if runs {
			l.After = r.after(l.keys["after"], latest, names)
		}
		if _, seen := latest[l.Name]; !seen {
			names, latest[l.Name] = append(names, l.Name), skipped
		}
		if !runs {
			continue
		}
		if total += min(l.Repeat, maxLaunches+1); total > maxLaunches {
			r.fail(cmp.Or(l.keys["repeat"], n), "with repeats, there are more than the limit of %d launches", maxLaunches)
		}
		latest[l.Name] = len(r.w.Launches)
		r.w.Launches = append(r.w.Launches, l)
	}
	if len(r.w.Launches) == 0 {
		r.fail(section, "there is no launch to run; list one, or check when and repeat")
	}
}

// launch evaluates only the name of a launch that is turned off: the rest may make no sense then.
func (r *reader) launch(n *yamlfile.Node) (l Launch, runs bool) {
	for _, child := range n.Children {
		if slices.Contains([]string{"write", "read", "loop"}, yamlfile.Fold(child.Key)) {
			r.fail(child, "host steps (write, read and loop) are not supported yet; repeat runs a launch several times")
		}
	}
	keys := r.fields(n, "kernel", "name", "queue", "device", "global", "local", "offset", "args",
		"after", "repeat", "when", "measure", "max_groups")
	l = Launch{Kernel: r.text(r.require(n, keys, "kernel")), Repeat: 1, Args: []Arg{}, at: n, keys: keys}
	l.Name = cmp.Or(r.text(keys["name"]), l.Kernel)
	for _, arg := range r.list(keys["args"]) {
		r.w.mentioned[arg.Text] = true
	}
	if !r.condition(keys["when"], true) {
		return l, false
	}
	if keys["repeat"] != nil {
		if l.Repeat = r.integer(keys["repeat"], 0); l.Repeat == 0 {
			return l, false
		}
	}
	l.Queue = cmp.Or(r.text(keys["queue"]), defaultQueue)
	l.Device = yamlfile.Fold(r.text(keys["device"]))
	l.Measure = r.condition(keys["measure"], true)
	l.MaxGroups = r.integer(keys["max_groups"], 0)
	r.ranges(&l)
	for _, item := range r.list(keys["args"]) {
		l.Args = append(l.Args, r.arg(item))
	}
	return l, true
}

func (r *reader) ranges(l *Launch) {
	l.Global, l.Local, l.Offset = []int{1}, r.integers(l.keys["local"], 1), r.integers(l.keys["offset"], 0)
	if n := l.keys["global"]; n != nil {
		if l.Global = r.integers(n, 1); len(l.Global) == 0 || len(l.Global) > 3 {
			r.fail(n, "there are %d sizes, but a launch has 1 to 3 dimensions", len(l.Global))
		}
	} else if len(l.Local) > 0 && slices.Max(l.Local) > 1 {
		r.fail(l.keys["local"], "a launch with no global is one work-item; add global")
	}
	check := func(key string, sizes []int) {
		if len(sizes) != 0 && len(sizes) != len(l.Global) {
			r.fail(l.keys[key], "it has %d dimensions, but global has %d", len(sizes), len(l.Global))
		}
	}
	check("local", l.Local)
	check("offset", l.Offset)
}

// after looks only backwards, so launches cannot wait for each other in a cycle.
func (r *reader) after(list *yamlfile.Node, latest map[string]int, names []string) []int {
	var indexes []int
	for _, n := range r.list(list) {
		name := r.text(n)
		switch i, known := latest[name]; {
		case !r.ok(n):
		case !known:
			r.fail(n, "no earlier launch is named %q (waiting for itself or a later one could form a cycle); %s", name, nearest.Hint(name, names))
		case i != skipped:
			indexes = append(indexes, i)
		}
	}
	return indexes
}

var identifier = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

func (r *reader) arg(n *yamlfile.Node) Arg {
	a := Arg{at: n}
	switch n.Kind {
	case yamlfile.Null:
	case yamlfile.Map:
		a.Local = mem.Bytes(r.integer(r.require(n, r.fields(n, "local"), "local"), 1))
	case yamlfile.List:
		for _, item := range n.Children {
			a.Values = append(a.Values, r.number(item))
		}
		if len(a.Values) == 0 {
			r.fail(n, "the list is empty, but a vector has numbers")
		}
	default:
		r.namedArg(&a, r.text(n))
	}
	return a
}

// namedArg reads a buffer, a pipe or an expression.
func (r *reader) namedArg(a *Arg, text string) {
	value, err := r.scope.Number(text)
	if err == nil {
		a.Values = []Number{value}
	}
	name := text
	isPipe := func(p Pipe) bool { return p.Name == name }
	if param := r.w.Params[text]; param != nil && err != nil && r.w.Buffer(name) == nil && !slices.ContainsFunc(r.w.Pipes, isPipe) {
		name = param.String() // a string param may name one
	}
	switch {
	case r.w.Buffer(name) != nil:
		a.Buffer = name
	case slices.ContainsFunc(r.w.Pipes, isPipe):
		a.Pipe = name
	case err != nil && r.err == nil && r.w.Params[text] == nil && identifier.MatchString(text):
		names := slices.Concat(r.w.bufferNames(), r.w.pipeNames(), r.scope.Names)
		r.fail(a.at, "no buffer, pipe or param is named %q; %s", text, nearest.Hint(text, names))
	default:
		r.place(a.at, err)
	}
}
