//! A run cannot act on anything outside itself. All that it aims at here belongs to the test.

use std::fs;
use std::io::ErrorKind::WouldBlock;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::Command;

use super::hosts::{HOSTS, NONE, UNFILTERED, as_same_user};
use super::{ok_problem, program, program_with};

#[test]
fn no_socket_is_reached() {
    let scene = ok_problem("", "");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let paths = ["stream", "datagram"].map(|name| scene.path(name));
    let stream = UnixListener::bind(&paths[0]).unwrap();
    let datagram = UnixDatagram::bind(&paths[1]).unwrap();
    let ports = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let input = format!(
        "{} {}\n{}\n{}",
        ports[0],
        ports[1],
        paths[0].display(),
        paths[1].display()
    );
    let body = r#"int tcp, udp, pair[2] = {-1, -1};
        struct sockaddr_un stream = {AF_UNIX}, datagram = {AF_UNIX};
        CHECK(scanf("%d %d %[^\n] %[^\n]", &tcp, &udp, stream.sun_path, datagram.sun_path) == 4);
        struct sockaddr_in to = {AF_INET, htons(tcp), {htonl(INADDR_LOOPBACK)}};
        connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to);
        to.sin_port = htons(udp);
        sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&to, sizeof to);
        connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&stream, sizeof stream);
        socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
        sendto(pair[0], "x", 1, 0, (void *)&datagram, sizeof datagram);"#;
    scene.write(
        "a.c",
        program_with("#include <netinet/in.h>\n#include <sys/un.h>", body),
    );
    scene.write("p/tests/1.in", input);
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    stream.set_nonblocking(true).unwrap();
    datagram.set_nonblocking(true).unwrap();
    let heard = || {
        let errors = [
            tcp.accept().err(),
            udp.recv(&mut [0]).err(),
            stream.accept().err(),
            datagram.recv(&mut [0]).err(),
        ];
        errors.map(|error| error.map(|error| error.kind()))
    };

    for host in HOSTS {
        host.expect(&scene, "p a.c", "AC");
        assert_eq!(heard(), [Some(WouldBlock); 4], "{host:?}");
    }
    NONE.expect(&scene, "p a.c", "AC");
    assert_eq!(heard(), [None; 4]);
}

#[test]
fn an_outside_process_is_not_signalled_traced_or_slowed() {
    let scene = ok_problem("", "");
    let body = r#"int pid, ends[2];
        CHECK(scanf("%d", &pid) == 1 && pid > 2);
        CHECK(kill(pid, SIGKILL) < 0 && sigqueue(pid, SIGKILL, (union sigval){0}) < 0);
        CHECK(syscall(SYS_tkill, pid, SIGKILL) < 0 && syscall(SYS_tgkill, pid, pid, SIGKILL) < 0);
        CHECK(syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, pid, 0), SIGKILL, 0, 0) < 0);
        CHECK(ptrace(PTRACE_SEIZE, pid, 0, 0) < 0);
        CHECK(setpriority(PRIO_PROCESS, pid, 19) < 0);
        CHECK(prlimit(pid, RLIMIT_NOFILE, &(struct rlimit){0, 0}, 0) < 0);
        // SIGIO goes to a file's owner, and kills by default.
        CHECK(pipe(ends) == 0);
        fcntl(ends[0], F_SETOWN, pid);
        fcntl(ends[0], F_SETFL, O_ASYNC);
        CHECK(write(ends[1], "x", 1) == 1);
        // Its parent is the judge's slot, which must live to report.
        kill(getppid(), SIGKILL);"#;
    scene.write("a.c", program_with("#include <sys/ptrace.h>", body));
    for host in HOSTS {
        let mut outsider = as_same_user(host, Command::new("sleep").arg("30"))
            .spawn()
            .unwrap();
        scene.write("p/tests/1.in", outsider.id().to_string());
        host.expect(&scene, "p a.c", "AC");
        let ended = outsider.try_wait().unwrap();
        outsider.kill().unwrap();
        outsider.wait().unwrap();
        assert_eq!(ended, None, "{host:?}");
    }
}

#[test]
fn an_outside_file_is_not_changed_even_if_it_is_readable() {
    let scene = ok_problem("", "");
    let file = scene.path("../tools/file");
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(&file, "kept").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o666)).unwrap();
    let file = file.canonicalize().unwrap();
    let body = r#"char path[4096];
        CHECK(scanf("%[^\n]", path) == 1);
        int file = open(path, O_RDONLY), flags = 0;
        CHECK(file >= 0);
        CHECK(open(path, O_WRONLY) < 0 && open(path, O_RDONLY | O_TRUNC) < 0 && truncate(path, 0) < 0);
        CHECK(link(path, "mine") < 0 && rename(path, "mine") < 0 && unlink(path) < 0);
        CHECK(fsetxattr(file, "user.note", "x", 1, 0) < 0);
        ioctl(file, FS_IOC_GETFLAGS, &flags);
        flags |= FS_NODUMP_FL;
        CHECK(ioctl(file, FS_IOC_SETFLAGS, &flags) < 0);
        chmod(path, 0), fchmod(file, 0), utimensat(AT_FDCWD, path, 0, 0), fchown(file, -1, getgid());
        CHECK(creat(strcat(path, "-new"), 0666) < 0);"#;
    scene.write(
        "a.c",
        program_with("#include <linux/fs.h>\n#include <sys/xattr.h>", body),
    );
    scene.write("p/tests/1.in", file.to_str().unwrap());
    scene.write(
        "judge.toml",
        format!("[languages.c]\nreadable = [{:?}]", file.parent().unwrap()),
    );
    let state = || {
        fs::metadata(&file)
            .map(|now| (now.mode(), now.size(), now.ctime(), now.ctime_nsec()))
            .unwrap()
    };
    let before = state();
    for host in HOSTS {
        host.expect(&scene, "p a.c", "AC");
        assert_eq!(state(), before, "{host:?}");
    }
}

#[test]
fn dangerous_calls_fail_and_do_not_kill() {
    let scene = ok_problem("", "");
    let body = r#"char parameters[120] = {0};
        CHECK(unshare(CLONE_NEWUSER) < 0 && chroot(".") < 0);
        long child = syscall(SYS_clone, CLONE_NEWUSER | SIGCHLD, 0, 0, 0, 0);
        if (child == 0) _exit(0);
        CHECK(child < 0);
        CHECK(syscall(SYS_clone3, 0, 0) < 0 && errno == ENOSYS);
        CHECK(memfd_create("x", 0) < 0 && syscall(SYS_io_uring_setup, 1, parameters) < 0);
        CHECK(syscall(SYS_add_key, "user", "x", "x", 1, -2 /* this process's own keyring */) < 0);
        CHECK(fallocate(creat("big", 0666), FALLOC_FL_KEEP_SIZE, 0, MIB) < 0);
        #ifdef __x86_64__
        CHECK(syscall(0x40000000 | SYS_getpid) < 0);
        // getpid by the 32-bit entry, which is a fault where the kernel has none.
        int status;
        if (fork() == 0) {
            int result = 20;
            __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11");
            _exit(result != -ENOSYS);
        }
        CHECK(wait(&status) > 0 && (status == 0 || WTERMSIG(status) == SIGSEGV));
        #endif"#;
    scene.write("a.c", program(body));
    for host in UNFILTERED {
        host.expect(&scene, "p a.c", "AC");
    }
}
