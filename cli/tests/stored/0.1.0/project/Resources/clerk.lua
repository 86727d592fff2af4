local Clerk = { crate = NO_NUT, step = 1, count = 0 }

function Clerk:update(cx)
  if cx.input:pressed("count") then
    self.count += self.step
    self.notes = { mass = self.crate:mass(), place = vec3(1, 2, 3), nut = self.crate }
    self.crate:set_linear_velocity(vec3(1, 0, 0))
    cx:play_sound("tick")
  elseif cx.input:pressed("save") then
    cx:save_game("saved")
  elseif cx.input:pressed("load") then
    cx:load_game("saved")
  end
end

return Clerk
