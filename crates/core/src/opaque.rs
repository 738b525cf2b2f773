use std::any::Any;
use std::rc::Rc;

/// A value of the driver's, such as a file, that the core carries without looking at it.
#[derive(Clone, Debug)]
pub struct Opaque(Rc<dyn Any>);

impl Opaque {
    pub fn new(value: impl Any) -> Self {
        Self(Rc::new(value))
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }
}

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
