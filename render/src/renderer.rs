//! The render thread, and the engine's end of it.
//!
//! The thread owns the backend and sleeps on its queue. It ends at the first fault, which closes
//! its channels, so whoever waits on one wakes up and fetches the cause by joining it.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use scurry_assets::{Handle, Texture};
use scurry_jobs::panic_message;
use scurry_module::{GraphicsRef, Library};
use scurry_profiling::{name_thread, zone};

use crate::backend::{Backend, ModuleBackend, NullBackend, Opener};
use crate::mailbox::{Inbox, Outbox, mailbox};
use crate::resource::TextureId;
use crate::{BackendResources, Frontend, Image, Packet, RenderError, Settings};

/// One packet is recorded while the other is drawn.
const PACKETS: usize = 2;

/// A fault that [`Renderer::provoke`] can cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The render thread panics.
    Panic,
    /// The device is destroyed under the backend.
    DeviceLoss,
}

/// Runs on the caller's thread at each start, and does what has to be done there.
type Preparer = Box<dyn Fn() -> Result<Opener, RenderError> + Send + Sync>;

#[expect(clippy::large_enum_variant, reason = "a boxed packet would be an allocation a frame")]
enum Request {
    Draw(Packet),
    Prepare(Arc<Settings>),
    Capture,
    ReadTarget(TextureId),
    Resources,
    Provoke(Fault),
}

/// The render thread's ends of the channels that it answers on.
struct Replies {
    drawn: Outbox<Packet>,
    images: Outbox<Result<Image, RenderError>>,
    targets: Outbox<Option<Texture>>,
    resources: Outbox<BackendResources>,
}

/// A backend on a thread of its own. Dropping it waits for the frames that were submitted.
pub struct Renderer {
    prepare: Preparer,
    description: Description,
    /// The running thread, or why it ended.
    link: Result<Link, RenderError>,
}

/// What a backend says of itself.
struct Description {
    name: String,
    is_accelerated: bool,
    wants_colliders: bool,
}

/// The channels to a render thread.
struct Link {
    requests: Outbox<Request>,
    drawn: Inbox<Packet>,
    images: Inbox<Result<Image, RenderError>>,
    targets: Inbox<Option<Texture>>,
    resources: Inbox<BackendResources>,
    /// The packets submitted and not yet taken back.
    lent: usize,
    thread: JoinHandle<Result<(), RenderError>>,
}

impl Renderer {
    /// Starts a backend that draws nothing and needs no device.
    pub fn null() -> Result<Self, RenderError> {
        Self::start(Box::new(|| Ok(Box::new(|| Ok(Box::new(NullBackend::default()))))))
    }

    /// Starts a backend that draws to a texture, for [`capture`](Self::capture).
    #[cfg(feature = "wgpu")]
    pub fn offscreen() -> Result<Self, RenderError> {
        Self::start(Box::new(|| Ok(crate::backend::gpu::offscreen())))
    }

    /// Starts a backend that draws to a window. Call it on the main thread.
    #[cfg(feature = "wgpu")]
    pub fn window(window: Arc<dyn crate::WindowHandle>) -> Result<Self, RenderError> {
        Self::start(Box::new(move || crate::backend::gpu::window(window.clone())))
    }

    /// Starts a graphics module, which draws to the window if there is one. For that, call it on the
    /// main thread.
    pub fn module(
        library: Arc<Library<GraphicsRef<'static>>>,
        window: Option<Arc<dyn crate::WindowHandle>>,
    ) -> Result<Self, RenderError> {
        Self::start(Box::new(move || {
            Ok(ModuleBackend::opener(Arc::clone(&library), window.clone()))
        }))
    }

    fn start(prepare: Preparer) -> Result<Self, RenderError> {
        let (link, description) = Link::open(prepare()?)?;
        Ok(Self { prepare, description, link: Ok(link) })
    }

    /// What the backend draws with: `null`, or the adapter and its API.
    pub fn description(&self) -> &str {
        &self.description.name
    }

    /// Whether it draws on a graphics processor, and not in software or not at all.
    pub fn is_accelerated(&self) -> bool {
        self.description.is_accelerated
    }

    /// Whether [`Packet::colliders`] is to be filled.
    pub fn wants_colliders(&self) -> bool {
        self.description.wants_colliders
    }

    /// Builds and tries the pipelines for these settings, and waits for that, so that no frame has
    /// to. A fault shows in a later call.
    pub fn prepare(&mut self, settings: Arc<Settings>) {
        self.request(Request::Prepare(settings));
    }

    /// A packet to record into. Waits while the render thread has both.
    ///
    /// After a fault this fails, with the same error, until a [`restart`](Self::restart).
    pub fn acquire(&mut self) -> Result<Packet, RenderError> {
        self.exchange(|link| {
            if link.thread.is_finished() {
                None
            } else if link.lent < PACKETS {
                Some(Packet::default())
            } else {
                link.take_back()
            }
        })
    }

    /// Hands a recorded packet to the render thread. A fault shows in a later call.
    pub fn submit(&mut self, packet: Packet) {
        let _ = self.exchange(|link| {
            if link.lent == PACKETS {
                // This packet did not come from `acquire`, so it takes another's place.
                link.take_back()?;
            }
            link.lent += 1;
            link.requests.send(Request::Draw(packet))
        });
    }

    /// The latest submitted frame at its view's size, with meshes still waiting for upload in it.
    pub fn capture(&mut self) -> Result<Image, RenderError> {
        self.exchange(|link| {
            link.requests.send(Request::Capture)?;
            link.images.receive()
        })?
    }

    /// What the latest submitted frame has drawn into a camera's target, if the backend draws.
    pub fn read_target(
        &mut self,
        frontend: &Frontend,
        target: &Handle<Texture>,
    ) -> Option<Texture> {
        let id = frontend.texture_id(target)?;
        let read = |link: &mut Link| {
            link.requests.send(Request::ReadTarget(id)).and_then(|_| link.targets.receive())
        };
        self.exchange(read).ok()?
    }

    /// What the backend holds once it has taken in every submitted packet.
    pub fn resources(&mut self) -> Result<BackendResources, RenderError> {
        self.exchange(|link| {
            link.requests.send(Request::Resources)?;
            link.resources.receive()
        })
    }

    /// Replaces the backend, working or not, by an empty one of the same kind. Follow it with
    /// [`Frontend::resend_all`](crate::Frontend::resend_all). For a window, call it on the main
    /// thread.
    pub fn restart(&mut self) -> Result<(), RenderError> {
        // The old backend goes first, as a window can have only one surface.
        self.stop();
        match (self.prepare)().and_then(Link::open) {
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

    /// Causes a real fault on the render thread, to test recovery. The next call finds it.
    pub fn provoke(&mut self, fault: Fault) {
        self.request(Request::Provoke(fault));
    }

    /// Sends a request that has no reply, and waits until it is carried out.
    fn request(&mut self, request: Request) {
        if let Ok(link) = &self.link
            && link.requests.send(request).is_some()
        {
            let _ = self.resources();
        }
    }

    /// Runs `talk`, which gives `None` if it finds that the thread has ended.
    fn exchange<T>(&mut self, talk: impl FnOnce(&mut Link) -> Option<T>) -> Result<T, RenderError> {
        let answer = self.link.as_mut().ok().and_then(talk);
        answer.ok_or_else(|| self.stop())
    }

    /// Ends the thread if it runs, and tells why it is gone.
    fn stop(&mut self) -> RenderError {
        let error = match std::mem::replace(&mut self.link, Err(shut_down())) {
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
    fn open(opener: Opener) -> Result<(Self, Description), RenderError> {
        let (requests, mut queue) = mailbox(PACKETS + 2);
        let (give_back, drawn) = mailbox(PACKETS);
        let (send_image, images) = mailbox(1);
        let (send_target, targets) = mailbox(1);
        let (send_resources, resources) = mailbox(1);
        let replies = Replies {
            drawn: give_back,
            images: send_image,
            targets: send_target,
            resources: send_resources,
        };
        let (describe, mut described) = mailbox(1);
        let run = move || {
            name_thread("render");
            let mut backend = opener()?;
            describe.send(Description {
                name: backend.description(),
                is_accelerated: backend.is_accelerated(),
                wants_colliders: backend.wants_colliders(),
            });
            serve(&mut *backend, &mut queue, &replies)
        };
        let thread = thread::Builder::new()
            .name("render".to_owned())
            .spawn(run)
            .map_err(|error| RenderError::Start(format!("no thread: {error}")))?;
        let link = Self { requests, drawn, images, targets, resources, lent: 0, thread };
        match described.receive() {
            Some(description) => Ok((link, description)),
            None => Err(link.close()),
        }
    }

    fn take_back(&mut self) -> Option<Packet> {
        zone!("wait for a packet");
        self.lent -= 1;
        self.drawn.receive()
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

/// The render thread's loop. Its channels have room for every reply that can be owed.
fn serve(
    backend: &mut dyn Backend,
    queue: &mut Inbox<Request>,
    replies: &Replies,
) -> Result<(), RenderError> {
    while let Some(request) = queue.receive() {
        match request {
            Request::Draw(mut packet) => {
                zone!("draw");
                backend.draw(&packet);
                backend.check()?;
                // Now, so that a removed mesh is not kept alive by an idle packet.
                packet.commands.clear();
                replies.drawn.send(packet);
            }
            Request::Prepare(settings) => {
                backend.prepare(settings);
                backend.check()?;
            }
            Request::Capture => {
                zone!("capture");
                let image = backend.capture();
                backend.check()?;
                replies.images.send(image);
            }
            Request::ReadTarget(id) => {
                replies.targets.send(backend.read_target(id));
            }
            Request::Resources => {
                replies.resources.send(backend.resources());
            }
            Request::Provoke(Fault::Panic) => panic!("a fault was provoked"),
            Request::Provoke(Fault::DeviceLoss) => {
                backend.lose_device();
                backend.check()?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use glam::Vec3;

    use super::*;
    use crate::Light;
    use crate::testing::{CUBE_BYTES, Stage, cube};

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
            assert!(link.requests.send(Request::Provoke(Fault::Panic)).is_some());
            for _ in 0..packets {
                renderer.submit(Packet::default());
            }
            let error =
                if packets < 2 { renderer.capture().err() } else { renderer.acquire().err() };
            assert!(matches!(error, Some(RenderError::Panicked(_))));
        }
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
