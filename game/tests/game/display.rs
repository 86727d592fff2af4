//! An X server of a test's own, and the game's window on it. There is no window manager, so a test
//! does what one would.

use crate::project::*;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, GrabMode, GrabStatus, ImageFormat, InputFocus,
    MapState,
};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

struct Server(Child);

/// A game in a window, which records to run.rec.
pub struct Desktop<'a> {
    game: Option<Running>,
    project: &'a Project,
    pub x: RustConnection,
    pub window: u32,
    root: u32,
    display: String,
    _server: Server,
}

impl Drop for Server {
    fn drop(&mut self) {
        // Unlike a kill, this lets it remove its socket.
        Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status().ok();
        self.0.wait().ok();
    }
}

impl<'a> Desktop<'a> {
    /// Starts the game, and waits for its first frame. It leaves report.json and dump.nut, and
    /// its sound in heard.wav.
    pub fn open(project: &'a Project, flags: &str) -> Self {
        Self::open_with(project, &format!("--audio-out heard.wav {flags}"), &[])
    }

    /// Starts the game with these variables in its environment.
    pub fn open_with(project: &'a Project, flags: &str, variables: &[(&str, &str)]) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -nolisten tcp -noreset -screen 0 320x240x24".split(' '));
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Server(server.expect("Xvfb is needed: run `scripts/packages test`"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim().parse::<u32>().expect("Xvfb did not start"));
        let (x, screen) = RustConnection::connect(Some(&display)).unwrap();
        let root = x.setup().roots[screen].root;

        let outputs = "--record run.rec --report report.json --dump dump.nut";
        let mut command = project.command(&format!("--project . --strict {outputs} {flags}"));
        let game =
            Some(Running::new(command.env("DISPLAY", &display).envs(variables.iter().copied())));
        let mut desktop = Self { game, project, x, window: NONE, root, display, _server: server };
        desktop.play_frames(1);
        let windows = desktop.x.query_tree(root).unwrap().reply().unwrap().children;
        let is_shown = |window: &u32| {
            let attributes = desktop.x.get_window_attributes(*window).unwrap().reply().unwrap();
            attributes.map_state == MapState::VIEWABLE
        };
        desktop.window = windows.into_iter().find(is_shown).expect("the game has no window");
        desktop
    }

    /// Runs xdotool. `WINDOW` stands for the game's window.
    pub fn xdotool(&self, commands: &str) -> String {
        let commands = commands.replace("WINDOW", &self.window.to_string());
        let mut xdotool = Command::new("xdotool");
        xdotool.args(commands.split_whitespace());
        Running::new(xdotool.env("DISPLAY", &self.display)).wait().ok().stdout
    }

    /// Gives the game the keyboard, with the pointer over it.
    pub fn focus(&self) {
        self.xdotool("mousemove --window WINDOW 20 20 windowfocus --sync WINDOW");
    }

    /// Takes the keyboard away from the game.
    pub fn take_focus(&self) {
        self.x.set_input_focus(InputFocus::NONE, NONE, CURRENT_TIME).unwrap().check().unwrap();
    }

    pub fn game(&mut self) -> &mut Running {
        self.game.as_mut().unwrap()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut happened: impl FnMut(&Self) -> bool) {
        let mut game = self.game.take().unwrap();
        game.until(what, || happened(self));
        self.game = Some(game);
    }

    /// Waits until the recording has this text.
    #[track_caller]
    pub fn until_recorded(&mut self, text: &str) {
        self.until(text, |desktop| desktop.project.read("run.rec").contains(text));
    }

    /// Waits for at least so many more frames.
    pub fn play_frames(&mut self, frames: usize) {
        let lines = |desktop: &Self| desktop.project.recording("run.rec").len();
        let wanted = lines(self).max(1) + frames;
        self.until("more frames", |desktop| lines(desktop) >= wanted);
    }

    /// What the screen shows at a pixel. The window is in its top left corner.
    pub fn pixel(&self, x: i16, y: i16) -> [u8; 3] {
        let image = self.x.get_image(ImageFormat::Z_PIXMAP, self.root, x, y, 1, 1, !0).unwrap();
        let bytes = image.reply().unwrap().data;
        [bytes[2], bytes[1], bytes[0]]
    }

    /// Takes the pointer for the test, unless the game holds it.
    pub fn grab_pointer(&self) -> bool {
        let (events, mode) = (EventMask::NO_EVENT, GrabMode::ASYNC);
        let grab =
            self.x.grab_pointer(false, self.root, events, mode, mode, NONE, NONE, CURRENT_TIME);
        grab.unwrap().reply().unwrap().status == GrabStatus::SUCCESS
    }

    pub fn release_pointer(&self) {
        self.x.ungrab_pointer(CURRENT_TIME).unwrap().check().unwrap();
    }

    /// Whether the pointer, sent to the far corner of the screen, stays in the window.
    pub fn holds_pointer(&self) -> bool {
        self.x.warp_pointer(NONE, self.root, 0, 0, 0, 0, 300, 200).unwrap().check().unwrap();
        self.x.query_pointer(self.root).unwrap().reply().unwrap().child == self.window
    }

    /// Asks the window to close, as its close button does.
    pub fn close(self) -> Ended {
        let [protocols, delete] = ["WM_PROTOCOLS", "WM_DELETE_WINDOW"]
            .map(|name| self.x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom);
        let message = ClientMessageEvent::new(32, self.window, protocols, [delete, 0, 0, 0, 0]);
        let sent = self.x.send_event(false, self.window, EventMask::NO_EVENT, message);
        sent.unwrap().check().unwrap();
        self.wait()
    }

    pub fn wait(mut self) -> Ended {
        self.game.take().unwrap().wait()
    }
}
