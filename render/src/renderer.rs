//! The render thread, and the engine's end of it.
//!
//! The thread owns the backend and sleeps on its request channel. It exits at the first fault,
//! which disconnects its channels. A waiting caller then wakes, and joins the thread for the cause.

use std::any::Any;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use crossbeam::channel::{Receiver, RecvTimeoutError, Select, Sender, bounded};
use scurry_assets::{Handle, Texture};
use scurry_jobs::panic_message;
use scurry_module::{GraphicsRef, Library};
use scurry_profiling::{name_thread, zone};

use crate::backend::{Backend, BackendFactory, ModuleBackend, NullBackend};
use crate::{BackendResources, Frontend, Image, Packet, RenderError, Settings};

/// One packet is recorded while the other is drawn.
const PACKETS: usize = 2;

/// A frame that takes longer has stalled, if [that can happen](Backend::may_stall).
const STALL: Duration = Duration::from_millis(500);
/// How much longer such a frame is waited for, before a call or the end of the thread.
const LAST_CHANCE: Duration = Duration::from_secs(2);

/// Runs on the caller's thread at each start, since a window's surface must be created there.
type Launcher = Box<dyn Fn() -> Result<BackendFactory, RenderError> + Send + Sync>;

#[expect(clippy::large_enum_variant, reason = "a boxed packet would be an allocation a frame")]
enum Request {
    Draw(Packet),
    Call(Call),
}

/// Occasional work on the backend, such as a capture. An error is a fault, and ends the thread.
type Call = Box<dyn FnOnce(&mut dyn Backend) -> Result<Reply, RenderError> + Send>;
type Reply = Box<dyn Any + Send>;

/// A backend on a thread of its own. Dropping it waits for the frames that were submitted.
pub struct Renderer {
    launch: Launcher,
    description: Description,
    /// The running thread, or why it ended.
    link: Result<Link, RenderError>,
}

/// The properties of a backend that never change.
struct Description {
    name: String,
    is_accelerated: bool,
    stretches: bool,
    has_window: bool,
    may_stall: bool,
    wants_colliders: bool,
}

/// The channels to a render thread.
struct Link {
    requests: Sender<Request>,
    drawn: Receiver<Packet>,
    replies: Receiver<Reply>,
    /// The packets submitted and not yet taken back.
    in_flight: usize,
    is_stalled: bool,
    /// The thread's processor time at the latest [`Renderer::reset_cpu_time`].
    cpu_time_before: Duration,
    thread: JoinHandle<Result<(), RenderError>>,
}

impl Renderer {
    /// Starts a backend that draws nothing and needs no device.
    pub fn null() -> Result<Self, RenderError> {
        Self::start(Box::new(|| Ok(Box::new(|| Ok(Box::new(NullBackend::default()))))))
    }

    /// Starts a backend that draws to a texture, for [`capture`](Self::capture).
    #[cfg(feature = "wgpu")]
    pub fn offscreen(api: crate::GraphicsApi) -> Result<Self, RenderError> {
        Self::start_gpu(api, |api| Ok(crate::backend::gpu::offscreen(api)))
    }

    /// Starts the wgpu backend on wgpu's no-op device, which needs no GPU. Every command is
    /// recorded and validated, and none is carried out, so a capture is blank.
    #[cfg(feature = "wgpu")]
    pub fn no_op() -> Result<Self, RenderError> {
        Self::start(Box::new(|| Ok(crate::backend::gpu::no_op())))
    }

    /// Starts a backend that draws to a window. Call it on the main thread.
    #[cfg(feature = "wgpu")]
    pub fn window(
        api: crate::GraphicsApi,
        window: Arc<dyn crate::WindowHandle>,
    ) -> Result<Self, RenderError> {
        Self::start_gpu(api, move |api| crate::backend::gpu::window(api, window.clone()))
    }

    /// If the automatic choice finds a driver and yet does not start, Vulkan and OpenGL are tried.
    /// The error is the first.
    #[cfg(feature = "wgpu")]
    fn start_gpu(
        api: crate::GraphicsApi,
        launch: impl Fn(crate::GraphicsApi) -> Result<BackendFactory, RenderError>
        + Clone
        + Send
        + Sync
        + 'static,
    ) -> Result<Self, RenderError> {
        use crate::GraphicsApi::{Auto, OpenGl, Vulkan};
        let start = |api| {
            let launch = launch.clone();
            Self::start(Box::new(move || launch(api)))
        };
        match start(api) {
            Err(error) if api == Auto && !matches!(error, RenderError::NoDriver(_)) => {
                start(Vulkan).or_else(|_| start(OpenGl)).map_err(|_| error)
            }
            outcome => outcome,
        }
    }

    /// Starts a graphics module. With a window to draw to, call it on the main thread.
    pub fn module(
        library: Arc<Library<GraphicsRef<'static>>>,
        window: Option<Arc<dyn crate::WindowHandle>>,
    ) -> Result<Self, RenderError> {
        Self::start(Box::new(move || {
            Ok(ModuleBackend::factory(Arc::clone(&library), window.clone()))
        }))
    }

    fn start(launch: Launcher) -> Result<Self, RenderError> {
        let (link, description) = Link::open(launch()?)?;
        Ok(Self { launch, description, link: Ok(link) })
    }

    /// The backend's name: `null`, or the adapter and its API.
    pub fn description(&self) -> &str {
        &self.description.name
    }

    /// Whether the backend draws on a GPU, as opposed to in software or not at all.
    pub fn is_accelerated(&self) -> bool {
        self.description.is_accelerated
    }

    /// Whether [`Packet::stretched_size`] may be set.
    pub fn stretches(&self) -> bool {
        self.description.stretches
    }

    /// Whether it draws to a window with no GPU, and so needs few pixels to keep up.
    pub fn is_slow(&self) -> bool {
        self.description.has_window && !self.is_accelerated()
    }

    /// Whether [`Packet::colliders`] is to be filled.
    pub fn wants_colliders(&self) -> bool {
        self.description.wants_colliders
    }

    /// Builds and warms up the pipelines for these settings, so that no frame stalls on them.
    /// Blocks until done. A fault shows in a later call.
    pub fn prepare(&mut self, settings: Arc<Settings>) {
        let _ = self.call(move |backend| {
            backend.prepare(settings);
            backend.check()
        });
    }

    /// A packet to record into. Waits while the render thread has both.
    ///
    /// After a fault this fails, with the same error, until a [`restart`](Self::restart).
    pub fn acquire(&mut self) -> Result<Packet, RenderError> {
        self.exchange(|link| {
            if link.thread.is_finished() {
                None
            } else if link.in_flight < PACKETS {
                if link.in_flight == 0 {
                    preallocate_wait(&link.drawn);
                }
                Some(Packet::default())
            } else {
                link.take_back()
            }
        })
    }

    /// As [`acquire`](Self::acquire), but gives nothing while a window is stalled, so that the game
    /// plays on without a picture, and can be closed.
    pub fn acquire_unless_stalled(&mut self) -> Result<Option<Packet>, RenderError> {
        if let Ok(link) = &mut self.link
            && self.description.may_stall
            && link.in_flight == PACKETS
        {
            zone!("wait for a packet");
            let answer =
                link.drawn.recv_timeout(if link.is_stalled { Duration::ZERO } else { STALL });
            link.is_stalled = matches!(answer, Err(RecvTimeoutError::Timeout));
            match answer {
                Ok(packet) => {
                    link.in_flight -= 1;
                    return Ok(Some(packet));
                }
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.acquire().map(Some)
    }

    /// Hands a recorded packet to the render thread. A fault shows in a later call.
    pub fn submit(&mut self, packet: Packet) {
        let _ = self.exchange(|link| {
            if link.in_flight == PACKETS {
                // This packet did not come from `acquire`, so it takes another's place.
                link.take_back()?;
            }
            link.in_flight += 1;
            link.requests.send(Request::Draw(packet)).ok()
        });
    }

    /// The latest submitted frame at its view's size, with all pending uploads completed.
    pub fn capture(&mut self) -> Result<Image, RenderError> {
        self.call(|backend| {
            zone!("capture");
            let image = backend.capture();
            backend.check().map(|()| image)
        })?
    }

    /// Reads back a camera's target from the latest submitted frame, if the backend draws.
    pub fn read_target(
        &mut self,
        frontend: &Frontend,
        target: &Handle<Texture>,
    ) -> Option<Texture> {
        let id = frontend.texture_id(target)?;
        self.call(move |backend| Ok(backend.read_target(id))).ok()?
    }

    /// Counts the backend's resources, once it has applied every submitted packet.
    pub fn resources(&mut self) -> Result<BackendResources, RenderError> {
        self.call(|backend| Ok(backend.resources()))
    }

    /// The render thread's processor time since its start or the latest reset, once it has drawn
    /// every submitted packet. Zero after a fault.
    pub fn cpu_time(&mut self) -> Duration {
        let now = self.call(|_| Ok(ThreadTime::try_now().map(|time| time.as_duration())));
        match (now, &self.link) {
            (Ok(Ok(now)), Ok(link)) => now.saturating_sub(link.cpu_time_before),
            _ => Duration::ZERO,
        }
    }

    /// Makes [`cpu_time`](Self::cpu_time) count from the end of the submitted packets.
    pub fn reset_cpu_time(&mut self) {
        let elapsed = self.cpu_time();
        if let Ok(link) = &mut self.link {
            link.cpu_time_before += elapsed;
        }
    }

    /// Replaces the backend, working or not, by an empty one of the same kind. Follow it with
    /// [`Frontend::resend_all`](crate::Frontend::resend_all). For a window, call it on the main
    /// thread.
    pub fn restart(&mut self) -> Result<(), RenderError> {
        // The old backend goes first, as a window can have only one surface.
        self.stop();
        match (self.launch)().and_then(Link::open) {
            Ok((link, description)) => {
                (self.link, self.description) = (Ok(link), description);
                Ok(())
            }
            Err(error) => {
                self.link = Err(error.clone());
                Err(error)
            }
        }
    }

    /// Runs `work` on the render thread after the submitted packets, and waits for its result.
    pub(crate) fn call<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut dyn Backend) -> Result<T, RenderError> + Send + 'static,
    ) -> Result<T, RenderError> {
        if self.description.may_stall && self.link.as_ref().is_ok_and(|link| !link.catches_up()) {
            return Err(RenderError::Capture("the window is hidden".to_owned()));
        }
        let call: Call = Box::new(|backend| Ok(Box::new(work(backend)?)));
        let reply = self.exchange(|link| {
            link.requests.send(Request::Call(call)).ok()?;
            link.replies.recv().ok()
        })?;
        Ok(*reply.downcast().expect("one call runs at a time, so the reply is this call's"))
    }

    /// Runs `action` on the channels. It returns `None` if it finds that the thread has ended.
    fn exchange<T>(
        &mut self,
        action: impl FnOnce(&mut Link) -> Option<T>,
    ) -> Result<T, RenderError> {
        let answer = self.link.as_mut().ok().and_then(action);
        answer.ok_or_else(|| self.stop())
    }

    /// Ends the thread if it is running, and returns why it ended.
    fn stop(&mut self) -> RenderError {
        let error = match std::mem::replace(&mut self.link, Err(shut_down())) {
            // The thread is abandoned.
            Ok(link) if self.description.may_stall && !link.catches_up() => shut_down(),
            Ok(link) => link.close(),
            Err(error) => error,
        };
        self.link = Err(error.clone());
        error
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.stop();
    }
}

fn shut_down() -> RenderError {
    RenderError::DeviceLost("the backend was shut down".to_owned())
}

impl Link {
    /// Starts a thread and waits until its backend is ready.
    fn open(factory: BackendFactory) -> Result<(Self, Description), RenderError> {
        // Each channel has room for all that can be outstanding, so no send blocks.
        let (requests, queue) = bounded(PACKETS + 1);
        let (send_drawn, drawn) = bounded(PACKETS);
        let (send_reply, replies) = bounded(1);
        let (describe, described) = bounded(1);
        let run = move || {
            name_thread("render");
            let mut backend = factory()?;
            preallocate_wait(&queue);
            let _ = describe.send(Description {
                name: backend.description(),
                is_accelerated: backend.is_accelerated(),
                stretches: backend.stretches(),
                has_window: backend.has_window(),
                may_stall: backend.may_stall(),
                wants_colliders: backend.wants_colliders(),
            });
            serve(&mut *backend, &queue, &send_drawn, &send_reply)
        };
        let thread = thread::Builder::new()
            .name("render".to_owned())
            .spawn(run)
            .map_err(|error| RenderError::Start(format!("no thread: {error}")))?;
        let link = Self {
            requests,
            drawn,
            replies,
            in_flight: 0,
            is_stalled: false,
            cpu_time_before: Duration::ZERO,
            thread,
        };
        match described.recv() {
            Ok(description) => Ok((link, description)),
            Err(_) => Err(link.close()),
        }
    }

    fn take_back(&mut self) -> Option<Packet> {
        zone!("wait for a packet");
        self.in_flight -= 1;
        self.drawn.recv().ok()
    }

    /// Waits a while for the submitted packets to be drawn, and returns whether they are.
    fn catches_up(&self) -> bool {
        let start = Instant::now();
        while self.drawn.len() < self.in_flight && !self.thread.is_finished() {
            if start.elapsed() > LAST_CHANCE {
                return false;
            }
            thread::sleep(Duration::from_millis(1));
        }
        true
    }

    /// Lets the thread finish its queue, and tells why it ended.
    fn close(self) -> RenderError {
        drop(self.requests);
        match self.thread.join() {
            Ok(ended) => ended.err().unwrap_or_else(shut_down),
            Err(payload) => RenderError::Panicked(panic_message(&*payload).into()),
        }
    }
}

/// Makes now the allocations of this thread's first wait on a channel, which must be empty.
///
/// Crossbeam allocates a thread's wait context and a channel's waiter list on first use. That would
/// otherwise fall in whichever frame first had to wait. A select that finds nothing creates both.
fn preallocate_wait<T>(receiver: &Receiver<T>) {
    let mut select = Select::new();
    select.recv(receiver);
    if let Ok(disconnected) = select.try_select() {
        drop(disconnected.recv(receiver));
    }
}

/// The render thread's loop. Sends cannot fail, since the receivers outlive the thread.
fn serve(
    backend: &mut dyn Backend,
    requests: &Receiver<Request>,
    drawn: &Sender<Packet>,
    replies: &Sender<Reply>,
) -> Result<(), RenderError> {
    for request in requests {
        match request {
            Request::Draw(mut packet) => {
                zone!("draw");
                backend.draw(&packet);
                backend.check()?;
                // Cleared here, so that an idle packet does not keep a removed mesh alive.
                packet.commands.clear();
                let _ = drawn.send(packet);
            }
            Request::Call(call) => drop(replies.send(call(backend)?)),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use glam::Vec3;

    use super::*;
    use crate::testing::{CUBE_BYTES, Stage, cube};
    use crate::{Fault, Light};

    const _: () = {
        const fn shareable<T: Send + Sync>() {}
        shareable::<(Renderer, Packet, crate::Frontend)>();
    };

    fn null_backend() -> Result<Box<dyn Backend>, RenderError> {
        assert_eq!(thread::current().name(), Some("render"));
        Ok(Box::new(NullBackend::default()))
    }

    #[test]
    fn two_packets_take_turns() {
        let mut renderer = Renderer::null().unwrap();
        for frame in 0..10 {
            let mut packet = renderer.acquire().unwrap();
            assert_eq!(packet.lights.len(), frame / 2);
            packet.lights.push(Light::default());
            renderer.submit(packet);
        }
    }

    #[test]
    fn dropped_and_extra_packets_do_not_block() {
        let mut renderer = Renderer::null().unwrap();
        for _ in 0..10 {
            renderer.submit(Packet::default());
        }
        for _ in 0..10 {
            renderer.acquire().unwrap();
        }
        assert_eq!(renderer.resources(), Ok(BackendResources::default()));
    }

    #[test]
    fn the_null_backend_counts_resources_and_lets_go_of_them() {
        let (mut stage, mut renderer) = (Stage::new(1), Renderer::null().unwrap());
        let source = cube(1.0);
        let mesh = stage.frontend.add_mesh(source.clone());
        let material = stage.frontend.add_material(&Default::default());
        stage.frame(&mut renderer);
        let held = BackendResources {
            meshes: 1,
            materials: 1,
            buffer_bytes: CUBE_BYTES as u64,
            ..Default::default()
        };
        assert_eq!(renderer.resources(), Ok(held));

        stage.frontend.remove_mesh(mesh);
        stage.frontend.remove_material(material);
        // The backend misses a packet, and `resend_all` makes up for it.
        stage.record();
        stage.frontend.resend_all();
        stage.frame(&mut renderer);
        assert_eq!(renderer.resources(), Ok(BackendResources::default()));
        assert_eq!(Arc::strong_count(&source), 1);
    }

    /// A window that shows a frame only when it is told to.
    struct Hidden(Receiver<()>);

    impl Backend for Hidden {
        fn description(&self) -> String {
            String::new()
        }

        fn may_stall(&self) -> bool {
            true
        }

        fn draw(&mut self, _: &Packet) {
            self.0.recv().ok();
        }

        fn capture(&mut self) -> Result<Image, RenderError> {
            Err(shut_down())
        }

        fn resources(&self) -> BackendResources {
            BackendResources::default()
        }
    }

    #[test]
    fn a_window_that_never_presents_stops_neither_the_game_nor_its_end() {
        let (show, shown) = bounded(0);
        let launch = move || -> Result<BackendFactory, _> {
            let backend = Hidden(shown.clone());
            Ok(Box::new(|| Ok(Box::new(backend))))
        };
        let mut renderer = Renderer::start(Box::new(launch)).unwrap();
        let mut draws = || {
            let packet = renderer.acquire_unless_stalled().unwrap();
            packet.map(|packet| renderer.submit(packet)).is_some()
        };
        assert_eq!([(); 4].map(|()| draws()), [true, true, false, false]);
        show.send(()).unwrap();
        while !draws() {}
        assert!(!draws());
        assert!(renderer.resources().is_err());
        drop(renderer);
    }

    #[test]
    fn a_refused_capture_is_not_a_fault() {
        let mut renderer = Renderer::null().unwrap();
        assert!(matches!(renderer.capture(), Err(RenderError::Capture(_))));
        assert!(renderer.acquire().is_ok());
    }

    #[test]
    fn a_fault_is_reported_until_a_restart() {
        let panicked = RenderError::Panicked("a fault was provoked".to_owned());
        let lost = RenderError::DeviceLost("it was destroyed".to_owned());
        for (fault, error) in [(Fault::Panic, panicked), (Fault::DeviceLoss, lost)] {
            let (mut stage, mut renderer) = (Stage::new(1), Renderer::null().unwrap());
            stage.batch(cube(1.0), Vec3::ONE);
            stage.frame(&mut renderer);
            renderer.provoke(fault);
            renderer.submit(Packet::default());
            assert_eq!(renderer.acquire().err(), Some(error.clone()));
            assert_eq!(renderer.capture(), Err(error.clone()));
            assert_eq!(renderer.resources(), Err(error));

            renderer.restart().unwrap();
            assert_eq!(renderer.resources().unwrap().meshes, 0);
            stage.frontend.resend_all();
            stage.frame(&mut renderer);
            assert_eq!(renderer.resources().unwrap().meshes, 1);
        }
    }

    #[test]
    fn a_thread_that_dies_with_work_in_its_queue_blocks_nobody() {
        for packets in 0..4 {
            let mut renderer = Renderer::null().unwrap();
            let link = renderer.link.as_ref().unwrap();
            assert!(link.requests.send(Request::Call(Box::new(|_| panic!("on purpose")))).is_ok());
            for _ in 0..packets {
                renderer.submit(Packet::default());
            }
            let error =
                if packets < 2 { renderer.capture().err() } else { renderer.acquire().err() };
            assert!(matches!(error, Some(RenderError::Panicked(_))));
        }
    }

    #[test]
    #[cfg(feature = "wgpu")]
    fn other_apis_are_tried_only_after_the_automatic_choice_has_found_a_driver() {
        use crate::GraphicsApi::{Auto, OpenGl, Vulkan};
        let tried = |api, error: RenderError| {
            let (tell, tried) = crossbeam::channel::unbounded();
            let refusal = error.clone();
            let started = Renderer::start_gpu(api, move |api| {
                tell.send(api).unwrap();
                Err(refusal.clone())
            });
            assert_eq!(started.err(), Some(error));
            Vec::from_iter(tried.try_iter())
        };
        assert_eq!(tried(Auto, RenderError::NoDriver(String::new())), [Auto]);
        assert_eq!(tried(Auto, RenderError::Start(String::new())), [Auto, Vulkan, OpenGl]);
        assert_eq!(tried(Vulkan, RenderError::Start(String::new())), [Vulkan]);
    }

    #[test]
    fn a_failed_restart_gives_its_cause_and_can_be_tried_again() {
        static BROKEN: AtomicBool = AtomicBool::new(false);
        let unplugged = || RenderError::Start("unplugged".to_owned());
        let open = move || if BROKEN.load(Relaxed) { Err(unplugged()) } else { null_backend() };
        let mut renderer = Renderer::start(Box::new(move || Ok(Box::new(open)))).unwrap();
        BROKEN.store(true, Relaxed);
        assert_eq!(renderer.restart(), Err(unplugged()));
        assert_eq!(renderer.acquire().err(), Some(unplugged()));
        BROKEN.store(false, Relaxed);
        assert_eq!(renderer.restart(), Ok(()));
        assert!(renderer.acquire().is_ok());
    }
}
