//! A device buffer that grows.

use std::ops::Deref;

use super::device::Gpu;

const MIN_SIZE: u64 = 4096;

/// A buffer that doubles in size up to the device's limit, and never shrinks.
pub(super) struct GrowingBuffer {
    /// Names the contents, as a plural noun for error messages.
    label: &'static str,
    buffer: wgpu::Buffer,
    limit: u64,
    overflow_reported: bool,
}

impl GrowingBuffer {
    pub fn new(gpu: &Gpu, label: &'static str, usage: wgpu::BufferUsages) -> Self {
        let limit = if usage.contains(wgpu::BufferUsages::STORAGE) {
            gpu.limits.max_storage_buffer_binding_size
        } else {
            gpu.limits.max_buffer_size
        };
        Self {
            label,
            buffer: gpu.buffer(label, MIN_SIZE, usage | wgpu::BufferUsages::COPY_SRC),
            limit: limit - limit % MIN_SIZE,
            overflow_reported: false,
        }
    }

    /// Grows to `size` bytes, keeping the contents. Returns false if that exceeds the limit.
    pub fn reserve(&mut self, gpu: &Gpu, size: u64) -> bool {
        let grown_size = size.next_power_of_two().min(self.limit);
        if grown_size > self.buffer.size() {
            let grown = gpu.buffer(self.label, grown_size, self.buffer.usage());
            gpu.submit(|encoder| {
                encoder.copy_buffer_to_buffer(&self.buffer, 0, &grown, 0, self.buffer.size());
            });
            self.buffer = grown;
        }
        if size > self.limit && !std::mem::replace(&mut self.overflow_reported, true) {
            log::error!(
                "the {} need {size} bytes, but the graphics device allows {}: some are left out",
                self.label,
                self.limit
            );
        }
        size <= self.limit
    }

    /// Writes items from byte `offset` on, and returns how many of them fit.
    pub fn write<T: bytemuck::Pod>(&mut self, gpu: &Gpu, offset: u64, items: &[T]) -> usize {
        self.reserve(gpu, offset + size_of_val(items) as u64);
        let room = self.buffer.size().saturating_sub(offset) as usize / size_of::<T>();
        let items = &items[..items.len().min(room)];
        if !items.is_empty() {
            gpu.queue.write_buffer(&self.buffer, offset, bytemuck::cast_slice(items));
        }
        items.len()
    }
}

impl Deref for GrowingBuffer {
    type Target = wgpu::Buffer;

    fn deref(&self) -> &wgpu::Buffer {
        &self.buffer
    }
}
