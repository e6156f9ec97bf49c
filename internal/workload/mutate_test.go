package workload

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"clsim/configs"
	"clsim/host"
)

const everyKeysKernels = `
kernel void send(global int *in, write_only pipe int p, int n, local int *l, int2 v, long raw) { *l = n + v.x + raw; write_pipe(p, in); }
kernel void take(read_only pipe int p, global int *out) { while (read_pipe(p, out)); }
kernel void look(read_only image2d_t picture, sampler_t s, global float *f) { *f = read_imagef(picture, s, (float2)(0)).x; }
channel int in __attribute__((io("a"))), out __attribute__((io("b"))), raw __attribute__((io("c")));
kernel void relay() { write_channel_intel(out, read_channel_intel(in) + read_channel_intel(raw)); }`

// everyKey uses each key of the format.
const everyKey = `description: text
source: k.ll
params: {n: 4}
buffers:
  a: {type: int, count: n, init: random, max: 9, seed: 1, start: host, bank: 0}
  b: {type: int, count: 4, values: [1]}
  c: {type: int, file: d.csv}
  f: {type: float, count: 1, init: 2}
images:
  picture: {size: [2, 2], order: r, type: float, init: 1}
pipes:
  p: {packets: 4, placement: memory, protocol: amd}
  in: {from: b, size: 16}
  raw: {file: d.bin}
  out: {to: c}
layout: [b, p]
launches:
  - {kernel: send, name: s, queue: q, device: gpu, global: [2], local: [1], offset: [1], args: [a, p, 3, {local: 4}, [1, 2], {bytes: "0100000000000000"}], repeat: 1, when: true, measure: true, max_groups: 1}
  - {kernel: take, after: [s], args: [p, {buffer: b, offset: 1, count: 2}]}
  - {kernel: look, args: [picture, {address: clamp, filter: nearest, normalized: false}, f]}
  - {kernel: relay}
  - {write: a, offset: 1, count: 2, init: 1, name: w, queue: q, device: gpu, after: s, when: true, overlap: true}
  - {copy: a, from: b}
  - {fill: a, bytes: "01"}
  - {map: a, writes: true}
  - {wait: [w], when: true}
  - {loop: [{read: a, offset: i}], repeat: 2, index: i, swap: [a, b], when: true}
  - {loop: [{write: f, init: 0}], while: f}
expect:
  b: {values: [1], count: 1, abs: 0, rel: 0, unordered: false}
  c: {same_as: a, abs: 1e10}
  f: {file: zero.csv}
`

// valueEnd finds the comma, bracket or line break that ends the value at the start of text.
func valueEnd(text string) int {
	depth := 0
	for i, c := range text {
		switch {
		case c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ']' || c == '}'):
			depth--
		case depth == 0 && strings.ContainsRune(",]}\n", c):
			return i
		}
	}
	return len(text)
}

// Each key is removed, and made null, zero, negative, huge and of other types. The workload then
// runs, or is refused at a line; and a wrong number or type is never passed over.
func TestEveryKeyIsRefusedAtALineOrChangesTheWorkload(t *testing.T) {
	ir, err := host.Compile(host.Source{Files: []host.File{{Name: "k.cl", Text: everyKeysKernels}}})
	if err != nil {
		t.Fatal(err)
	}
	hw, err := configs.Load("r7-m260")
	if err != nil {
		t.Fatal(err)
	}
	inFolder(t, "k.ll", ir, "d.csv", "1,2,3,4", "zero.csv", "0", "d.bin", "\x01\x00\x00\x00", "w.yaml", everyKey)
	base := load(t, "w.yaml")
	if _, err := Run(t.Context(), base, hw, host.Options{}); err != nil {
		t.Fatal(err)
	}
	placed := regexp.MustCompile(`^w\.yaml:\d+: `)
	for _, at := range regexp.MustCompile(`(\w+): `).FindAllStringSubmatchIndex(everyKey, -1) {
		key, after := everyKey[at[2]:at[3]], everyKey[at[1]+valueEnd(everyKey[at[1]:]):]
		for _, value := range []string{"", "null", "0", "-1", "2 ** 62", "word", "[[x]]", "{x: 1}"} {
			text := everyKey[:at[1]] + value + after
			if value == "" {
				text = everyKey[:at[0]] + strings.TrimPrefix(after, ", ")
			}
			writeFile(t, "w.yaml", text)
			w, err := Load("w.yaml")
			if err == nil {
				isSwitch := slices.Contains([]string{"when", "measure", "overlap", "writes"}, key)
				if len(value) > 1 && value != "null" && !isSwitch && toJSON(t, w) == toJSON(t, base) {
					t.Errorf("%s: %s at byte %d is passed over", key, value, at[0])
				}
				w.program = base.program
				_, err = Run(t.Context(), w, hw, host.Options{MaxCycles: 100_000, SkipCure: true})
			}
			if err != nil && !isFailure(err) && (!placed.MatchString(err.Error()) || strings.Contains(err.Error(), "%!")) {
				t.Errorf("%s: %s at byte %d: %v", key, value, at[0], err)
			}
		}
	}
}
