package nodes

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync/atomic"
)

// The bridge joins all hosts. The API servers and the test itself have its address.
const (
	bridge        = "bridge"
	bridgeAddress = "198.51.100.1"
)

// hostCount numbers the hosts, which gives each its addresses.
var hostCount atomic.Int32

// Host is a machine on the bridge, with network, mount and UTS namespaces of its own.
type Host struct {
	Name    string
	Address string

	number int32
	// pid is that of a process which only keeps the namespaces alive.
	pid       int
	processes []*exec.Cmd
}

// bootScript gives a host the folders that a Node writes to, and prints a line once it has them.
const bootScript = `for folder in /run /var/lib /var/log /opt; do mount -t tmpfs tmpfs "$folder"; done
mount --make-rshared /
echo ready
exec sleep infinity`

// StartHost returns a host on which nothing runs yet.
func StartHost(name string) (*Host, error) {
	if !Isolated() {
		return nil, errors.New("a host starts only inside the namespaces that nodes.Isolate makes")
	}
	h := &Host{Name: name, number: hostCount.Add(1)}
	h.Address = fmt.Sprint("198.51.100.", 10+h.number)
	if err := h.boot(); err != nil {
		return nil, fmt.Errorf("cannot make the namespaces of %s: %w", name, err)
	}
	if err := h.connect(); err != nil {
		h.Stop()
		return nil, err
	}
	return h, nil
}

func (h *Host) boot() error {
	keeper := exec.Command("unshare", "--net", "--mount", "--uts", "sh", "-ec", bootScript)
	keeper.Stderr = os.Stderr
	output, err := keeper.StdoutPipe()
	if err != nil {
		return err
	}
	if err := keeper.Start(); err != nil {
		return err
	}
	h.pid = keeper.Process.Pid
	h.processes = append(h.processes, keeper)
	_, err = bufio.NewReader(output).ReadString('\n')
	return err
}

func (h *Host) connect() error {
	return runInTurn(
		exec.Command("ip", "link", "add", h.cable(), "type", "veth", "peer", "eth0", "netns", strconv.Itoa(h.pid)),
		exec.Command("ip", "link", "set", h.cable(), "master", bridge, "up"),
		h.Command("hostname", h.Name),
		h.Command("ip", "link", "set", "lo", "up"),
		h.Command("ip", "address", "add", h.Address+"/24", "dev", "eth0"),
		h.Command("ip", "link", "set", "eth0", "up"),
		h.Command("ip", "route", "add", "default", "via", bridgeAddress),
	)
}

// cable is the bridge's end of the host's veth.
func (h *Host) cable() string { return fmt.Sprint("host", h.number) }

// Unplug takes the host off the network. Its processes go on.
func (h *Host) Unplug() error { return runInTurn(exec.Command("ip", "link", "set", h.cable(), "down")) }

// Plug undoes Unplug.
func (h *Host) Plug() error { return runInTurn(exec.Command("ip", "link", "set", h.cable(), "up")) }

// Command returns a command that runs on the host.
func (h *Host) Command(program string, arguments ...string) *exec.Cmd {
	enter := []string{"--target", strconv.Itoa(h.pid), "--net", "--mount", "--uts", "--", program}
	return exec.Command("nsenter", slices.Concat(enter, arguments)...)
}

// Launch starts a command that runs until the host is stopped.
func (h *Host) Launch(command *exec.Cmd, log io.Writer) error {
	command.Stdout = log
	command.Stderr = log
	if err := command.Start(); err != nil {
		return err
	}
	h.processes = append(h.processes, command)
	return nil
}

// Stop ends what was launched. Containers outlive that, until the test's namespaces end.
func (h *Host) Stop() {
	for _, command := range slices.Backward(h.processes) {
		_ = command.Process.Kill()    // it may have exited
		_, _ = command.Process.Wait() // Cmd.Wait would also wait for every container that has inherited the log
	}
}

// runInTurn runs commands until one fails.
func runInTurn(commands ...*exec.Cmd) error {
	for _, command := range commands {
		output, err := command.CombinedOutput()
		if err != nil {
			return fmt.Errorf("%s: %w: %s", command, err, output)
		}
	}
	return nil
}
