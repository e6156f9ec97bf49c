//go:build linux

package driver_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	prototype = regexp.MustCompile(`CL_API_ENTRY([^;(]*)CL_API_CALL\s+(cl\w+)\(([^;]*)\)[^;)]*;`)
	// The parameters of a callback, and comments, hold commas that part no arguments.
	aside = regexp.MustCompile(`\)\s*\([^)]*\)|/\*.*?\*/`)

	handleKinds = map[string]string{
		"cl_platform_id": "PLATFORM", "cl_device_id": "DEVICE", "cl_context": "CONTEXT", "cl_command_queue": "COMMAND_QUEUE",
		"cl_mem": "MEM_OBJECT", "cl_program": "PROGRAM", "cl_kernel": "KERNEL", "cl_event": "EVENT", "cl_sampler": "SAMPLER",
	}
	// The standard lets null stand for the only platform or device in these.
	optional = strings.Fields("clGetPlatformInfo:0 clGetDeviceIDs:0 clGetKernelWorkGroupInfo:1 clGetKernelSubGroupInfo:1")
)

// tries are the lines of C that spoil each handle of a function, and then leave all else at zero.
func tries(result, name, list string) (lines []string) {
	params := strings.Split(aside.ReplaceAllString(list, ""), ",")
	codeAt, kinds, args := -2, map[int]string{}, make([]string, len(params))
	switch {
	case strings.Contains(list, "errcode_ret"):
		codeAt = len(params) - 1
	case strings.Contains(result, "cl_int"):
		codeAt = -1
	case !strings.Contains(result, "*"): // it returns nothing
		return nil
	}
	for i, p := range params {
		if args[i] = "0"; !strings.Contains(p, "*") && handleKinds[strings.Fields(p)[0]] != "" {
			kinds[i] = handleKinds[strings.Fields(p)[0]]
			args[i] = "good[" + kinds[i] + "]"
		}
	}
	all := "(word[14]){" + strings.Join(args, ", ") + "}"
	for i := range params {
		if kinds[i] != "" {
			mayBeNull := map[bool]int{true: 1}[slices.Contains(optional, fmt.Sprint(name, ":", i))]
			lines = append(lines, fmt.Sprintf("try(%q, offsetof(cl_icd_dispatch, %[1]s), %d, %d, %s, CL_INVALID_%[4]s, %d, %s);",
				name, codeAt, i, kinds[i], mayBeNull, all))
		}
	}
	if !strings.HasPrefix(name, "clRelease") {
		lines = append(lines, fmt.Sprintf("call(offsetof(cl_icd_dispatch, %s) / 8, %s);", name, all))
	}
	return lines
}

func TestEveryFunctionGivesItsKindsCodeForANullWrongReleasedOrWildHandle(t *testing.T) {
	var lines []string
	for _, f := range prototype.FindAllStringSubmatch(read(t, "/usr/include/CL/cl.h"), -1) {
		lines = append(lines, tries(f[1], f[2], f[3])...)
	}
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/calls.h", []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("gcc", "-I", dir, "-o", dir+"/handles", "testdata/handles.c", "-lOpenCL").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out, messages := clsim(t, 0, "exec", "-q", "-c", "r9nano", "--program", "testdata/kernels.cl", "--", dir+"/handles")
	var calls int
	if _, err := fmt.Sscanf(out, "%d calls", &calls); err != nil || calls < 500 || strings.Contains(messages, "internal error") {
		t.Error(out, messages)
	}
	t.Log(out)
}
