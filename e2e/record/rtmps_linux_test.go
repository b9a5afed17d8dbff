package record

import (
	"crypto/tls"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

// secured puts TLS in front of r, and returns the address there and a file with the certificate, which is for 127.0.0.1.
func secured(t *testing.T, r *receiver) (address, certificate string) {
	t.Helper()
	sample := httptest.NewTLSServer(nil)
	sample.Close()
	certificate = filepath.Join(t.TempDir(), "server.pem")
	if err := os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: sample.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: sample.TLS.Certificates})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	plain, _ := url.Parse(r.address)
	relay := func(from *tls.Conn) {
		defer from.Close()
		if from.HandshakeContext(t.Context()) != nil {
			return
		}
		if to, err := new(net.Dialer).DialContext(t.Context(), "tcp", plain.Host); err == nil {
			defer to.Close()
			go func() { _, _ = io.Copy(from, to) }()
			_, _ = io.Copy(to, from)
		}
	}
	go func() {
		for from, err := listener.Accept(); err == nil; from, err = listener.Accept() {
			secure, _ := from.(*tls.Conn)
			go relay(secure)
		}
	}()
	return "rtmps://" + listener.Addr().String() + plain.Path, certificate
}

func TestASecureStreamChecksItsServerAndFFmpegNeverLearnsTheAddress(t *testing.T) {
	t.Parallel()
	r := receive(t)
	address, certificate := secured(t, r)
	home := t.TempDir()
	skiff := commandLine{t: t, options: harness.Options{Home: home, Workspace: t.TempDir(), Env: []string{
		"MCP_EXECUTABLE_PATH=" + harness.Browser(t, harness.Shell), "SSL_CERT_FILE=" + certificate,
		"FFREPORT=file=" + filepath.Join(home, "ffmpeg.log"), // where ffmpeg writes its command line
	}}}
	t.Cleanup(func() { skiff.try("session", "close") })
	skiff.expect(0, "", "resize", "--width", "320", "--height", "240")
	skiff.expect(0, "", "goto", harness.NewSite(t).Page(filled("red")))

	skiff.stdin = strings.Replace(address, "127.0.0.1", "localhost", 1)
	skiff.expect(1, "certificate", "stream", "start", "--rtmp", "-")
	skiff.stdin = address
	skiff.expect(0, "is live on rtmps://127.0.0.1", "stream", "start", "--rtmp", "-", "--fps", "10")
	skiff.expect(0, "it was stopped", "stream", "stop")
	if err := r.cmd.Wait(); err != nil {
		t.Errorf("the receiver: %v: %s", err, &r.log)
	}
	expectColours(t, r.path, "red")
	if log, _ := os.ReadFile(filepath.Join(home, "ffmpeg.log")); !strings.Contains(string(log), "-f flv") || strings.Contains(string(log), key) {
		t.Errorf("ffmpeg was run as %.1000s", log)
	}
}
