local Clerk = { drawer = NO_NUT, puppet = NO_NUT, marks = {}, count = 0, ticks = 0, seen = "" }

function Clerk:update(cx)
  if cx.input:pressed("count") then
    self.count += 1
    self.ring = { bytes = buffer.fromstring("\0\255") }
    self.ring.next = self.ring
    self.drawer:set_linear_velocity(vec3(1, 1, 0))
    self.puppet:set_parameter("speed", 2)
    self.puppet:trigger("wave")
    cx:tween({ position = vec3(0, 8, 0) }, 1)
    cx:every(0.05, "tick", 1)
    cx:spawn("Resources/token.nut")
  elseif cx.input:pressed("save") then
    cx:set_profile("best", 12)
    cx:save_game("saved")
  elseif cx.input:pressed("load") then
    cx:load_game("saved")
  end
  if self.ring then
    local is_ring, byte = self.ring.next == self.ring, buffer.readu8(self.ring.bytes, 1)
    self.seen = `{cx:tr("Nuts")} {cx:profile("best", 0)} {is_ring} {byte} {self.marks.place.y} {#self.marks.list}`
  end
end

function Clerk:on_tick(cx, step)
  self.ticks += step
end

return Clerk
