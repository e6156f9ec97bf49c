package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"clsim/configs"
	"clsim/host"
	"clsim/internal/sweepdir"
	"clsim/internal/workload"
	"clsim/mem/dram"
	"clsim/sweep"
)

var update = flag.Bool("update", false, "write docs/promised.txt again")

const (
	promisedPath = "../../docs/promised.txt"
	promisedHead = `# What every later release of clsim keeps: one promise a line. Lines are added, and never changed or removed.
# A type under internal is listed if users can reach its members. Only its own name is free to change.
# Written by: go test ./cmd/clsim -run Promised -update
`
)

// promises collects the lines of the listing.
type promises []string

func (p *promises) add(format string, args ...any) { *p = append(*p, fmt.Sprintf(format, args...)) }

func TestWhatIsPromisedHoldsAndAllThatUsersCanReachIsListed(t *testing.T) {
	var offered promises
	root := rootCommand(new(logging))
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	offered.command(root)
	offered.builtIn(t)
	offered.fileFormat("workload", workload.JSONSchema())
	offered.fileFormat("hardware", configs.JSONSchema())
	offered.fields("result ", reflect.TypeFor[host.Result](), nil)
	offered.fields("result workload.", reflect.TypeFor[workload.Workload](), nil)
	offered.fields("tuning ", reflect.TypeFor[sweep.Tuning](), nil)
	offered.fields("sweep-index ", reflect.TypeFor[sweepdir.Index](), nil)
	offered.goAPI(t)
	slices.Sort(offered)
	offered = slices.Compact(offered)

	if *update {
		must(t, os.WriteFile(promisedPath, []byte(promisedHead+strings.Join(offered, "\n")+"\n"), 0o666))
	}
	listed := strings.Split(strings.TrimSpace(strings.TrimPrefix(read(t, promisedPath), promisedHead)), "\n")
	if broken := without(listed, offered); broken != "" {
		t.Errorf("these are promised and no longer hold; bring them back:\n%s", broken)
	}
	if added := without(offered, listed); added != "" {
		t.Errorf("these are not promised yet; hide them, or promise them for good with -update:\n%s", added)
	}
}

func without(lines, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) }), "\n")
}

func (p *promises) command(cmd *cobra.Command) {
	if cmd.Hidden {
		return
	}
	p.add("command %s", cmd.CommandPath())
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value := ""
		if f.NoOptDefVal == "" {
			value = " VALUE"
		}
		if p.add("command %s --%s%s", cmd.CommandPath(), f.Name, value); f.Shorthand != "" {
			p.add("command %s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name)
		}
	})
	for _, sub := range cmd.Commands() {
		p.command(sub)
	}
}

// builtIn lists the names that users' files and scripts refer to.
func (p *promises) builtIn(t *testing.T) {
	for _, name := range dram.Standards() {
		p.add("built-in standard %s", name)
	}
	for _, preset := range configs.Presets() {
		hw, err := configs.Load(preset.Name)
		must(t, err)
		var parts struct{ Devices, Caches, Memories map[string]any }
		text, err := json.Marshal(hw)
		must(t, cmp.Or(err, json.Unmarshal(text, &parts)))
		for section, named := range map[string]map[string]any{"devices": parts.Devices, "caches": parts.Caches, "memories": parts.Memories} {
			for name := range named {
				p.add("built-in preset %s %s.%s", preset.Name, section, name)
			}
		}
	}
	for _, name := range workload.Builtins().Names() {
		w, err := workload.Load(name)
		must(t, err)
		p.add("built-in workload %s", name)
		for param := range w.Params {
			p.add("built-in workload %s params.%s", name, param)
		}
	}
}

// A rule is the part of a JSON Schema that names keys and the words that they take.
type rule struct {
	Properties, Definitions map[string]*rule
	AdditionalProperties    json.RawMessage
	Items                   *rule
	AnyOf                   []*rule
	Enum                    []any
	Required                []string
	Ref                     string `json:"$ref"`
}

func (p *promises) fileFormat(format string, schema json.RawMessage) {
	var top rule
	_ = json.Unmarshal(schema, &top) // if it fails, the format's lines are missing
	p.keys(format+"-file ", "", &top)
	for name, definition := range top.Definitions {
		p.keys(format+"-file ", "<"+name+">", definition)
	}
}

func (p *promises) keys(format, path string, r *rule) {
	if r == nil {
		return
	}
	if name, found := strings.CutPrefix(r.Ref, "#/definitions/"); found {
		p.add("%s%s takes <%s>", format, path, name)
	}
	for _, choice := range r.Enum {
		if word, ok := choice.(string); ok && !slices.Contains(r.Enum, any(true)) {
			p.add("%s%s takes %s", format, path, word)
		}
	}
	for name, next := range r.Properties {
		key := strings.TrimPrefix(path+"."+name, ".")
		if p.add("%s%s", format, key); slices.Contains(r.Required, name) {
			p.add("%s%s is required", format, key)
		}
		p.keys(format, key, next)
	}
	var each rule
	if json.Unmarshal(r.AdditionalProperties, &each) == nil {
		p.keys(format, path+".*", &each)
	}
	p.keys(format, path+"[]", r.Items)
	for _, form := range r.AnyOf {
		p.keys(format, path, form)
	}
}

// fields lists a struct's JSON. A struct that holds itself is not entered again.
func (p *promises) fields(prefix string, t reflect.Type, within []reflect.Type) {
	if slices.Contains(within, t) {
		return
	}
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case name == "-" || !f.IsExported() && !f.Anonymous:
		case name == "" && f.Anonymous:
			p.fields(prefix, f.Type, within)
		default:
			p.value(prefix+cmp.Or(name, f.Name), f.Type, strings.HasPrefix(options, "omit"), append(slices.Clip(within), t))
		}
	}
}

func (p *promises) value(path string, t reflect.Type, optional bool, within []reflect.Type) {
	form := "value"
	switch v := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		p.value(path, t.Elem(), true, within)
		return
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		p.value(path+"[]", t.Elem(), optional, within)
		return
	case t.Kind() == reflect.Map:
		p.value(path+".*", t.Elem(), optional, within)
		return
	case t.Kind() == reflect.Struct:
		before := len(*p)
		if p.fields(path+".", t, within); len(*p) > before {
			form = "object"
		}
	case v.CanInt() || v.CanUint():
		form = "integer"
	case v.CanFloat():
		form = "number"
	case t.Kind() == reflect.Bool || t.Kind() == reflect.String:
		form = t.Kind().String()
	}
	if optional {
		form += ", or none"
	}
	p.add("%s: %s", path, form)
}
