package pool

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
)

// assumedBytes stands in where the system does not say.
const assumedBytes = 4 << 30

// FreeBytes is the memory that this process can take: what Linux calls available, or what its
// control groups still allow if that is less.
func FreeBytes() int64 { return freeBytes(os.DirFS("/")) }

func freeBytes(root fs.FS) int64 {
	free := int64(assumedBytes)
	if kib, ok := number(root, "proc/meminfo", "MemAvailable:"); ok {
		free = kib << 10
	}
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		var mount, limitFile, usedFile, reclaimable string
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		switch {
		case len(fields) < 3:
			continue
		case fields[1] == "":
			mount, limitFile, usedFile, reclaimable = "sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "
		case fields[1] == "memory":
			mount, limitFile, usedFile, reclaimable = "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "
		default:
			continue
		}
		// Every ancestor's limit holds too.
		for dir := path.Join(mount, path.Join("/", fields[2])); strings.HasPrefix(dir, mount); dir = path.Dir(dir) {
			if limit, ok := number(root, path.Join(dir, limitFile), ""); ok {
				used, _ := number(root, path.Join(dir, usedFile), "")
				cached, _ := number(root, path.Join(dir, "memory.stat"), reclaimable)
				free = min(free, limit-max(used-cached, 0))
			}
		}
	}
	return max(free, 1)
}

// number is what follows the prefix on the first line that has it.
func number(root fs.FS, file, prefix string) (int64, bool) {
	text, _ := fs.ReadFile(root, file)
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			n, err := strconv.ParseInt(word, 10, 64)
			return n, err == nil
		}
	}
	return 0, false
}
