//go:build install && linux

package install_test

import (
	"encoding/json"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"syscall"
)

// A Pod has a network of its own, so it can use the Deployment's ports as they stand.
// Nothing but loopback is in it. Unix sockets, which ignore its bounds, carry the
// connections to the API servers and from the probes.

type endpoint struct{ Network, Address string }

// relay joins each connection that From accepts to To.
type relay struct{ From, To endpoint }

func (r relay) start() (net.Listener, error) {
	listener, err := net.Listen(r.From.Network, r.From.Address)
	if err != nil {
		return nil, err
	}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go r.join(near)
		}
	}()
	return listener, nil
}

func (r relay) join(near net.Conn) {
	defer near.Close()
	far, err := net.Dial(r.To.Network, r.To.Address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(far, near)
		far.Close()
	}()
	_, _ = io.Copy(near, far)
}

// podNetwork is the inner half of that: what runs in the Pod's network.
type podNetwork struct {
	Relays []relay
	// Container is a command that reports on file descriptor 3.
	Container []string
	UID, GID  uint32
}

// podNetworkVariable holds a podNetwork, and makes the test binary run it instead of the tests.
const podNetworkVariable = "MCGC_TEST_POD_NETWORK"

func init() {
	if text := os.Getenv(podNetworkVariable); text != "" {
		var network podNetwork
		if err := json.Unmarshal([]byte(text), &network); err != nil {
			log.Fatal(err)
		}
		os.Exit(network.run())
	}
}

// run returns the container's exit code.
func (n podNetwork) run() int {
	for _, r := range n.Relays {
		if _, err := r.start(); err != nil {
			log.Fatal(err)
		}
	}
	container := exec.Command(n.Container[0], n.Container[1:]...)
	container.Stdout, container.Stderr, container.ExtraFiles = os.Stdout, os.Stderr, []*os.File{os.NewFile(3, "info")}
	// Under root, bubblewrap would only give root another number.
	if os.Geteuid() == 0 {
		container.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: n.UID, Gid: n.GID}}
	}
	if err := container.Start(); err != nil {
		log.Fatal(err)
	}
	_ = container.Wait() // the exit code says how it went
	return container.ProcessState.ExitCode()
}
