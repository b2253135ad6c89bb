//! Plans how each `self.x` reaches a state's field.
