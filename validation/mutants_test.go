package validation

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"clsim/configs"
	"clsim/host"
)

var mutants = flag.Uint64("mutants", 200, "how many edited IR files to run")

// A .ll file is input, so any edit must give an error or a run. Go's fuzzer seldom gets past the
// parser; these edits swap like words, and so reach the device models.
func TestNoEditOfAnIRFileCausesAPanicOrAHang(t *testing.T) {
	files, err := filepath.Glob("../workloads/builtin/*.ll")
	check(t, err)
	var originals []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		check(t, err)
		originals = append(originals, string(text))
	}
	for _, file := range []string{"types.cl", "memory.cl", "control.cl", "opencl2.cl", "pipes.cl", "struct.cl", "launches.cl"} {
		text, err := host.Compile(host.Source{Dir: "testdata", Files: []host.File{{Name: file}}})
		check(t, err)
		originals = append(originals, oneKernelEach(text)...)
	}
	machines := smallMachines(t)
	var launched uint64
	all := []uint64{6213, 8461, 9043} // a load unit's span overflows; a pipe has two sizes of packet
	for i := range *mutants {
		all = append(all, *firstSeed+i)
	}
	for _, seed := range all {
		random := rand.New(rand.NewPCG(seed, 0))
		text := mutate(random, originals[random.IntN(len(originals))])
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			defer func() {
				if bug := recover(); bug != nil {
					t.Errorf("%v\n%s", bug, debug.Stack())
					check(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "mutant.ll"), []byte(text), 0o644))
				}
			}()
			if program, err := host.Build(host.Source{Files: []host.File{{Name: "mutant.ll", Text: text}}}); err == nil {
				for _, hw := range machines {
					launched += launchAll(t, program, hw)
				}
			}
		})
	}
	if t.Logf("%d launches", launched); launched < *mutants/2 {
		t.Errorf("only %d launches came of %d files", launched, *mutants)
	}
}

// oneKernelEach splits a module, so that an edit costs the translation of only the kernel that it hits.
func oneKernelEach(module string) (modules []string) {
	kernel := regexp.MustCompile(`(?ms)^define [^\n]*spir_kernel.*?^}\n`)
	rest := kernel.ReplaceAllString(module, "")
	for _, text := range kernel.FindAllString(module, -1) {
		modules = append(modules, rest+text)
	}
	return modules
}

var (
	// wordKinds match words that can stand for each other.
	wordKinds = []*regexp.Regexp{
		regexp.MustCompile(`\B%[\w.]+`), regexp.MustCompile(`\B@[\w.]+`), regexp.MustCompile(`label %[\w.]+`),
		regexp.MustCompile(`\b(i\d+|float|double|ptr)\b`), regexp.MustCompile(`addrspace\(\d\)`), regexp.MustCompile(`!"[^"]*"`),
		regexp.MustCompile(`\b(add|sub|mul|[su]div|[su]rem|shl|[la]shr|and|or|xor|f(add|mul|div)|[sz]ext|trunc|bitcast)\b`),
		regexp.MustCompile(`!(llvm.loop|kernel_arg\w+|reqd\w+) !\d+`),
	}
	number    = regexp.MustCompile(`[ (\[<]-?\d+\b`)
	odd       = []string{"0", "1", "-1", "2", "3", "5", "64", "65", "4097", "65537", "2147483648", "-2147483648", "9223372036854775807", "undef"}
	debugInfo = regexp.MustCompile(`^(![0-9]+ = (distinct )?!DI|attributes|declare|;|$)`)
)

func mutate(random *rand.Rand, text string) string {
	lines := strings.Split(text, "\n")
	for edits := 1 + random.IntN(3); edits > 0; {
		i := random.IntN(len(lines))
		line := lines[i]
		replace := func(word *regexp.Regexp, keep int, with []string) {
			if places := word.FindAllStringIndex(line, -1); len(places) > 0 {
				at := places[random.IntN(len(places))]
				lines[i] = line[:at[0]+keep] + with[random.IntN(len(with))] + line[at[1]:]
			}
		}
		switch kind := random.IntN(len(wordKinds) + 6); {
		case debugInfo.MatchString(line):
		case kind < len(wordKinds) && wordKinds[kind].MatchString(line):
			replace(wordKinds[kind], 0, wordKinds[kind].FindAllString(text, -1))
		case kind == len(wordKinds) && random.IntN(4) == 0:
			lines[i] = ""
		case kind == len(wordKinds)+1 && random.IntN(4) == 0:
			lines = slices.Insert(lines, random.IntN(len(lines)), line)
		case kind > len(wordKinds)+1:
			replace(number, 1, odd)
		}
		if lines[i] != line {
			edits--
		}
	}
	return strings.Join(lines, "\n")
}

func smallMachines(t *testing.T) (machines []*configs.Hardware) {
	for _, m := range [][2]string{
		{"r7-m260", "devices.gpu.dispatch.launch_latency"}, {"i7-4510u", "devices.cpu.dispatch.launch_latency"},
		{"de5net", "devices.fpga.launch_latency"},
	} {
		hw, err := configs.Load(m[0], configs.Setting{Key: m[1], Value: "1"})
		check(t, err)
		machines = append(machines, hw)
	}
	return machines
}

// launchAll runs at once the kernels that the machine takes, and counts them.
func launchAll(t *testing.T, program *host.Program, hw *configs.Hardware) (launched uint64) {
	m, err := host.NewMachine(hw, host.Options{MaxCycles: 3000, Printf: new(strings.Builder)})
	check(t, err)
	buffer, err := m.NewBuffer("data", 1<<14)
	check(t, err)
	pipes := map[int]*host.Pipe{}
	for _, k := range program.Kernels() {
		l := host.Launch{Kernel: k, Global: []int{100}}
		for _, p := range k.Params() {
			var arg host.Arg = buffer
			switch p.Kind {
			case host.ValueParam:
				value := make(host.Value, min(p.Size, 1<<16))
				copy(value, []byte{3})
				arg = value
			case host.LocalParam:
				arg = host.Local(1024)
			case host.ReadPipeParam, host.WritePipeParam:
				if pipes[p.Size] == nil {
					pipes[p.Size], err = m.NewPipe(host.PipeSpec{Name: fmt.Sprint("of", p.Size), PacketBytes: p.Size, Packets: 128})
					if err != nil {
						return launched
					}
				}
				arg = pipes[p.Size]
			}
			l.Args = append(l.Args, arg)
		}
		queue, err := m.NewQueue("")
		check(t, err)
		if _, err = queue.Enqueue(l); err != nil {
			l.Global = nil // it may be a single work-item's
			_, err = queue.Enqueue(l)
		}
		if err == nil {
			launched++
		}
	}
	if err := m.Finish(t.Context()); (err == nil) != (m.Result().Summary.Status == host.OK) {
		t.Errorf("the status disagrees with the error %v", err)
	}
	return launched
}
